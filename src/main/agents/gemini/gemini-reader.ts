// Gemini CLI keeps a conversation in `tmp/PROJECT/chats/session-TIME-ID.jsonl`, named by the first 8 characters of its
// id, and those of its sub-agents in `chats/ID/`. Older versions wrote one JSON document, `.json`, in place of lines.
import { readFile } from 'node:fs/promises'
import { Draft, NO_NOTES, type Notes } from '../../conversations/draft.ts'
import { chunks, jsonOf, LONGEST_LINE_BYTES } from '../../conversations/file-lines.ts'
import { readJsonLog } from '../../conversations/json-log.ts'
import { conversationIn, Lister } from '../../conversations/listing.ts'
import type { Batch, ConversationReader, ListedConversation, Listing, OpenAccount } from '../../conversations/reader.ts'
import { accountOf } from '../options/account-folder.ts'
import { GEMINI_LINES } from './gemini-lines.ts'
import { GEMINI_ACCOUNT } from './gemini-options.ts'
import { PROJECT_MARKER } from './project-folder.ts'

/** The id is the first thing in a file. */
const ID_BYTES = 256

const CHAT_FILE = /\.jsonl?$/

export const geminiReader: ConversationReader = {
  agent: 'gemini',
  label: 'Gemini CLI',
  isBoundToFolder: true,

  accountOf: (host, env) => accountOf(GEMINI_ACCOUNT, host, env),

  /** Where it keeps its files when it runs in the sandbox of macOS. */
  otherAccounts: async ({ host }) =>
    process.platform === 'darwin'
      ? [{ hostId: host.id, path: host.path.join(await host.userHome(), '.cache', '.gemini') }]
      : [],

  list: async (account) => listing(account, ''),

  async find(account, id, known) {
    const isCurrent = known?.files.at(-1)?.endsWith('.jsonl')
    return (
      (known && isCurrent && new Lister(account).conversation(known.id, known.files)) ||
      conversationIn(listing(account, id.slice(0, 8)), id)
    )
  },

  async *read(account, conversation, options) {
    const path = conversation.files.at(-1) ?? ''
    const file = account.host.outsidePath(path)
    if (path.endsWith('.json')) return yield await readDocument(file, conversation, await notesOf(account, path))
    yield* readJsonLog(
      { format: GEMINI_LINES, file, open: async () => ({ notes: await notesOf(account, path) }) },
      conversation,
      options,
    )
  },
}

/** The conversations whose files have `text` in their names. */
function listing(account: OpenAccount, text: string): Listing {
  const lister = new Lister(account)
  const found: (ListedConversation | null)[] = []
  function walk(...folder: string[]): void {
    const entries = lister.entriesOf(lister.path(...folder))
    const names = new Set(entries.map(({ name }) => name))
    for (const entry of entries) {
      if (entry.isDirectory() && folder.at(-1) === 'chats') walk(...folder, entry.name)
      // Resuming a document copies it into lines.
      if (!entry.isFile() || !CHAT_FILE.test(entry.name) || !entry.name.includes(text) || names.has(`${entry.name}l`))
        continue
      const path = lister.path(...folder, entry.name)
      const id = lister.attempt(path, idIn)
      if (id) found.push(lister.conversation(id, [path]))
    }
  }
  for (const project of lister.foldersIn(lister.path('tmp'))) walk('tmp', project, 'chats')
  return lister.listing(found)
}

function idIn(file: string): string | undefined {
  return /"sessionId":\s*"([\w-]+)"/.exec(Buffer.concat([...chunks(file, 0, ID_BYTES)]).toString())?.[1]
}

async function notesOf({ host, path: root }: OpenAccount, path: string): Promise<Partial<Notes>> {
  const [, project = '', , ...rest] = host.path.relative(root, path).split(host.path.sep)
  const marker = host.outsidePath(host.path.join(root, 'tmp', project, PROJECT_MARKER))
  const folder = (await readFile(marker, 'utf8').catch(() => '')).trim() || null
  return { folder, parentId: (rest.length > 1 && rest[0]) || null }
}

async function readDocument(file: string, conversation: ListedConversation, notes: Partial<Notes>): Promise<Batch> {
  if (conversation.bytes > LONGEST_LINE_BYTES)
    throw new Error(`${file} is too large to read at once. Resuming it in Gemini CLI converts it.`)
  const document: { messages?: unknown } = jsonOf(await readFile(file)) ?? {}
  const [draft, state] = [new Draft({ ...NO_NOTES, ...notes }, true), GEMINI_LINES.initialState()]
  GEMINI_LINES.note?.(document, draft.notes)
  for (const message of Array.isArray(document.messages) ? document.messages : [])
    GEMINI_LINES.read(message, draft, state)
  GEMINI_LINES.finish?.(draft, state)
  return draft.batch({}, conversation)
}
