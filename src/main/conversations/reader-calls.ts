// What the thread of the readers does for the main thread.
import type { Account, ConversationRef } from '../../shared/conversations.ts'
import type { Hosts } from '../hosts/hosts.ts'
import type { ConversationReader, ListedConversation, OpenAccount } from './reader.ts'
import { type Snapshot, snapshotOf } from './state.ts'

export interface ReaderCalls {
  snapshot(conversation: ConversationRef, earlier: Snapshot | null): Promise<Snapshot | null>
  lastAnswer(conversation: ConversationRef): Promise<string | null>
  changedSince(agent: string, account: Account, time: number): Promise<ListedConversation[]>
}

export function readerCalls(readers: ConversationReader[], hosts: Hosts, sqliteBinding: string | null): ReaderCalls {
  const open = ({ hostId, path }: Account): OpenAccount => ({ host: hosts.get(hostId), path, sqliteBinding })
  function readerOf(agent: string): ConversationReader {
    const reader = readers.find((one) => one.agent === agent)
    if (!reader) throw new Error(`Tender cannot read the conversations of "${agent}".`)
    return reader
  }
  return {
    snapshot: ({ agent, account, id }, earlier) => snapshotOf(readerOf(agent), open(account), id, earlier),
    lastAnswer: async ({ agent, account, id }) =>
      (await snapshotOf(readerOf(agent), open(account), id, null, Infinity))?.state.lastMessage ?? null,
    async changedSince(agent, account, time) {
      const { conversations } = await readerOf(agent).list(open(account))
      return conversations.filter(({ modifiedAt }) => modifiedAt >= time).sort((a, b) => b.modifiedAt - a.modifiedAt)
    },
  }
}
