// Works out how a conversation stands from its last entries.
import type { ConversationState, Entry } from '../../shared/conversations.ts'
import type { ConversationReader, ListedConversation, OpenAccount } from './reader.ts'

/** Holds most turns. A longer one is read by going further back, this many times as far at each attempt. */
const TAIL = { bytes: 256 * 1024, growth: 16 }

/** More than a sidebar or a notification shows. */
const LONGEST_TEXT = 4000

type LastTurn = Pick<ConversationState, 'turn' | 'lastPrompt' | 'lastMessage' | 'lastAction'>

const NO_TURN: LastTurn = { turn: null, lastPrompt: null, lastMessage: null, lastAction: null }

/** A state, and what the next look goes on from. */
export interface Snapshot {
  state: ConversationState
  listed: ListedConversation
  cursor: string
}

/** Reads only what was added since `earlier`. Null if there is no such conversation. */
export async function snapshotOf(
  reader: ConversationReader,
  account: OpenAccount,
  id: string,
  earlier: Snapshot | null,
  longestText = LONGEST_TEXT,
): Promise<Snapshot | null> {
  const listed = await reader.find(account, earlier?.listed.id ?? id, earlier?.listed)
  if (!listed) return null
  if (listed.stamp === earlier?.listed.stamp) return { ...earlier, listed }
  let snapshot = earlier
  for (let tailBytes = TAIL.bytes; ; tailBytes *= TAIL.growth) {
    let hasRestarted = false
    // A small file may go on from a large one, so the first attempt takes a tail in any case.
    const isTail = tailBytes <= Math.max(listed.bytes, TAIL.bytes)
    const options = { cursor: snapshot?.cursor, tailBytes: isTail ? tailBytes : undefined }
    for await (const { isRestart, entries, facts, cursor } of reader.read(account, listed, options)) {
      hasRestarted ||= isRestart
      const last = entries.reduce(
        (before, entry) => after(before, entry, longestText),
        (!isRestart && snapshot?.state) || NO_TURN,
      )
      snapshot = { state: { ...last, ...facts, id: listed.id }, listed, cursor }
    }
    if (!hasRestarted || !isTail || snapshot?.state.turn?.startedAt) return snapshot
    snapshot = null
  }
}

function after(last: LastTurn, entry: Entry, longestText: number): LastTurn {
  switch (entry.kind) {
    case 'turn-started':
      return { ...NO_TURN, turn: { outcome: 'running', startedAt: entry.at } }
    case 'turn-ended': {
      const { kind: _, at, ...outcome } = entry
      return { ...last, lastAction: null, turn: { ...outcome, startedAt: last.turn?.startedAt ?? null, endedAt: at } }
    }
    case 'user':
      return entry.isReply ? last : { ...last, lastPrompt: entry.text.slice(0, longestText) }
    case 'agent':
      return { ...last, lastAction: null, lastMessage: entry.text.slice(0, longestText) }
    case 'command':
      return { ...last, lastAction: { ...entry, text: entry.text.slice(0, longestText) } }
    case 'edit':
      return { ...last, lastAction: entry }
  }
}
