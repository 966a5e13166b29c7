// Claude Code keeps a conversation in `projects/NAME/ID.jsonl`, and those of its sub-agents under `projects/NAME/ID/subagents/`.
import { UUID } from '../../../shared/uuid.ts'
import { readJsonLog } from '../../conversations/json-log.ts'
import { conversationIn, Lister } from '../../conversations/listing.ts'
import type { ConversationReader, ListedConversation, Listing, OpenAccount } from '../../conversations/reader.ts'
import { accountOf } from '../options/account-folder.ts'
import { CLAUDE_LINES } from './claude-lines.ts'
import { CLAUDE_ACCOUNT } from './claude-options.ts'

/** Claude Code also starts sub-agents for itself, to compact a conversation or to suggest a prompt. */
const SUB_AGENT_ID = /^agent-(?!acompact|aprompt_suggestion)/

export const claudeReader: ConversationReader = {
  agent: 'claude',
  label: 'Claude Code',

  accountOf: (host, env) => accountOf(CLAUDE_ACCOUNT, host, env),

  list: async (account) => listing(account),

  async find(account, id, known) {
    const lister = new Lister(account)
    const same = known && lister.conversation(known.id, known.files)
    if (same || !UUID.test(id)) return same || conversationIn(listing(account), id)
    const projects = lister.foldersIn(lister.path('projects'))
    const copies = projects.map((project) => lister.conversation(id, [lister.path('projects', project, `${id}.jsonl`)]))
    return conversationIn(lister.listing(copies), id)
  },

  read(account, conversation, options) {
    const file = account.host.outsidePath(conversation.files.at(-1) ?? '')
    const state = { isSubAgent: SUB_AGENT_ID.test(conversation.id) }
    return readJsonLog({ format: CLAUDE_LINES, file, open: async () => ({ state }) }, conversation, options)
  },
}

function listing(account: OpenAccount): Listing {
  const lister = new Lister(account)
  const found: (ListedConversation | null)[] = []
  function walk(...folder: string[]): void {
    for (const entry of lister.entriesOf(lister.path(...folder))) {
      const id = entry.name.replace(/\.jsonl$/, '')
      if (id !== entry.name && (UUID.test(id) || SUB_AGENT_ID.test(id)))
        found.push(lister.conversation(id, [lister.path(...folder, entry.name)]))
      else if (entry.isDirectory() && folder.includes('subagents', 2)) walk(...folder, entry.name)
      else if (entry.isDirectory() && UUID.test(entry.name)) walk(...folder, entry.name, 'subagents')
    }
  }
  for (const project of lister.foldersIn(lister.path('projects'))) walk('projects', project)
  return lister.listing(found)
}
