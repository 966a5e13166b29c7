// What the Overview shows, and in which order.
import type { ConversationState } from './conversations.ts'
import { holdsAgent, type PaneView, stateOf } from './panes.ts'

/** An agent's last turn. */
export interface LastExchange {
  prompt: string | null
  /** Markdown. In a turn that is under way, the last that the agent has said. */
  answer: string | null
  /** The end of the screen, while the agent is at a dialog. Empty until that has been drawn. */
  dialog: string | null
  /** The end of the screen, if that is no dialog and there is no conversation to read. */
  screen: string | null
  /** What a turn that is under way has come to. */
  action: ConversationState['lastAction']
}

export interface OverviewRow {
  pane: PaneView
  /** The pane has been closed, and `pane` is how it was last. */
  isClosed: boolean
}

/** An agent's pane, or one whose program has asked for the user or left a message. */
export function isInOverview(pane: PaneView): boolean {
  return holdsAgent(pane) || pane.agent.state === 'needs-you' || pane.agent.message !== null
}

const ORDER = ['needs-you', 'failed', 'unread', 'working', 'done', null] as const

function rankOf(pane: PaneView): number {
  const state = stateOf(pane)
  return ORDER.indexOf(state === 'done' && pane.unseen ? 'unread' : state)
}

/** Among those that wait for the user, the longest wait comes first. Among the others, the latest. */
function byUrgency(a: PaneView, b: PaneView): number {
  const longestFirst = (a.since ?? 0) - (b.since ?? 0)
  return rankOf(a) - rankOf(b) || (rankOf(a) < ORDER.indexOf('working') ? longestFirst : -longestFirst)
}

/**
 * The rows after a change of the panes. The selected row and those above it keep their places, even if their panes have
 * gone, so the most urgent of the rest is always the next one down. Only a change of status sorts those again.
 */
export function nextRows(before: OverviewRow[], panes: PaneView[], selectedId: string | null): OverviewRow[] {
  const open = new Map(panes.map((pane) => [pane.id, pane]))
  const now = before.map(({ pane }) => ({ pane: open.get(pane.id) ?? pane, isClosed: !open.has(pane.id) }))
  const listed = new Set(before.map(({ pane }) => pane.id))
  const added = panes.filter((pane) => isInOverview(pane) && !listed.has(pane.id))
  const held = before.findIndex(({ pane }) => pane.id === selectedId) + 1
  const rest = [
    ...now.slice(held).flatMap(({ pane, isClosed }) => (isClosed || !isInOverview(pane) ? [] : pane)),
    ...added,
  ]
  const hasNewStatus = before.some(({ pane }, at) => stateOf(pane) !== stateOf(now[at]?.pane ?? pane))
  if (hasNewStatus || added.length > 0) rest.sort(byUrgency)
  return [...now.slice(0, held), ...rest.map((pane) => ({ pane, isClosed: false }))]
}
