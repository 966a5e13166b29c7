// What the thread of the readers does for the main thread.
import type { Account, ConversationRef } from '../../shared/conversations.ts'
import { HAND_OVER_WORDS } from '../../shared/words/hand-over.ts'
import type { Hosts } from '../hosts/hosts.ts'
import type { AgentAccount } from './accounts.ts'
import { givenTranscriptOf, withGivenTranscript } from './given-transcript.ts'
import type { Batch, ConversationReader, ListedConversation, OpenAccount, Turns } from './reader.ts'
import { type Snapshot, snapshotOf } from './state.ts'
import { type Transcript, transcriptOf } from './transcript.ts'

/** An account's clock may be behind Tender's, as in WSL after a sleep. */
const CLOCK_SLACK_MS = 24 * 60 * 60 * 1000

export interface ReaderCalls {
  snapshot(conversation: ConversationRef, earlier: Snapshot | null): Promise<Snapshot | null>
  lastAnswer(conversation: ConversationRef): Promise<string | null>
  lastPrompt(conversation: ConversationRef): Promise<string | null>
  changedSince(agent: string, account: Account, time: number): Promise<ListedConversation[]>
  /** How many of the user's own conversations were last written before a time. `label` is the agent's. */
  countOlder(agent: string, account: Account, time: number): Promise<{ count: number; label: string }>
  transcript(conversation: ConversationRef): Promise<Transcript & { label: string }>
  turns(conversation: ConversationRef): Promise<Turns>
  /** Whether a conversation is too long to be carried whole in that form. */
  isTooLong(conversation: ConversationRef, form: 'turns' | 'transcript'): Promise<boolean>
  /** The id of a conversation that was told to read this transcript, or null. `givenTo` is an earlier answer. */
  conversationGiven(
    transcript: AgentAccount & { file: string; writtenAt: number; givenTo: string | null },
  ): Promise<string | null>
}

export function readerCalls(readers: ConversationReader[], hosts: Hosts, sqliteBinding: string | null): ReaderCalls {
  const open = ({ hostId, path }: Account): OpenAccount => ({ host: hosts.get(hostId), path, sqliteBinding })
  function readerOf(agent: string): ConversationReader {
    const reader = readers.find((one) => one.agent === agent)
    if (!reader) throw new Error(`Tender cannot read the conversations of "${agent}".`)
    return reader
  }
  async function listedOf({ agent, account, id }: ConversationRef): Promise<ListedConversation> {
    const listed = await readerOf(agent).find(open(account), id)
    if (!listed) throw new Error(HAND_OVER_WORDS.gone)
    return listed
  }
  const calls: ReaderCalls = {
    snapshot: ({ agent, account, id }, earlier) => snapshotOf(readerOf(agent), open(account), id, earlier),
    lastAnswer: async ({ agent, account, id }) =>
      (await snapshotOf(readerOf(agent), open(account), id, null, Infinity))?.state.lastMessage ?? null,
    lastPrompt: async ({ agent, account, id }) =>
      (await snapshotOf(readerOf(agent), open(account), id, null, Infinity))?.state.lastPrompt ?? null,
    async changedSince(agent, account, time) {
      const { conversations } = await readerOf(agent).list(open(account))
      return conversations.filter(({ modifiedAt }) => modifiedAt >= time).sort((a, b) => b.modifiedAt - a.modifiedAt)
    },
    async countOlder(agent, account, time) {
      const reader = readerOf(agent)
      let count = 0
      for (const listed of (await reader.list(open(account))).conversations) {
        if (listed.modifiedAt < time && (await isUsersOwn(reader.read(open(account), listed)).catch(() => true)))
          count += 1
      }
      return { count, label: reader.label }
    },
    async transcript(conversation) {
      const reader = readerOf(conversation.agent)
      const [account, labels] = [open(conversation.account), readers.map(({ label }) => label)]
      const batches = withGivenTranscript(reader.read(account, await listedOf(conversation)), account, labels)
      return { ...(await transcriptOf(batches, reader.label)), label: reader.label }
    },
    async turns(conversation) {
      const turns = await readerOf(conversation.agent).exportTurns?.(
        open(conversation.account),
        await listedOf(conversation),
      )
      if (!turns) throw new Error(HAND_OVER_WORDS.cannotTake(conversation.agent))
      return turns
    },
    isTooLong: async (conversation, form) => (await calls[form](conversation)).isShortened,
    async conversationGiven({ agent, account, file, writtenAt, givenTo }) {
      const reader = readerOf(agent)
      if (givenTo !== null && (await reader.find(open(account), givenTo))) return givenTo
      const { conversations, unreadable } = await reader.list(open(account))
      const later = conversations.filter(({ modifiedAt }) => modifiedAt >= writtenAt - CLOCK_SLACK_MS)
      for (const listed of later)
        if ((await givenTranscriptOf(reader.read(open(account), listed))) === file) return listed.id
      if (unreadable[0]) throw new Error(unreadable[0].cause)
      return null
    },
  }
  return calls
}

/** False for a sub-agent's, and for one in which nothing was said. */
async function isUsersOwn(batches: AsyncIterable<Batch>): Promise<boolean> {
  for await (const { facts } of batches) if (facts.updatedAt !== null) return facts.parentId === null
  return false
}
