// Finds the conversation of an agent that does not name it, by matching those that have just been written to the screen.
import type { ConversationState } from '../../../shared/conversations.ts'
import { isWithin } from '../../../shared/paths.ts'
import { workingFolderOf } from '../../hosts/working-folder.ts'
import { holdsWithin } from '../../process/holds-within.ts'
import type { RunningAgent } from './dialect.ts'
import { SIGNAL_DELAY_MS } from './turn-report.ts'

/** The first row of a prompt that has been sent. */
const SHOWN_PROMPT = /^ ?[>❯]\s(\S.*)/gm

/** Far more than one account writes to in a few seconds. */
const MOST_CANDIDATES = 50

/** A conversation that is not drawn after this long has failed to load, or looks different in this version. */
const LOADING_MS = 15_000

/** Waits until the screen shows a prompt that has been sent, but not for long. */
export async function untilConversationIsDrawn(running: RunningAgent): Promise<void> {
  const isDrawn = async (): Promise<boolean> => (await drawnConversation(running)).search(SHOWN_PROMPT) >= 0
  await holdsWithin(LOADING_MS, isDrawn, running.signal)
}

/** Gives an id, null if the agent has begun an empty conversation, or undefined if nothing new is known. */
export async function findShownConversation(
  running: RunningAgent,
  moreIds: string[] = [],
): Promise<string | null | undefined> {
  const { conversation, turn, isForTurn } = running
  const since = running.since - SIGNAL_DELAY_MS
  let candidates = await candidatesFor(running, since, moreIds)
  if (isForTurn) {
    candidates = candidates.filter((state) => (state.turn?.startedAt ?? 0) >= since)
    if (candidates.some(({ id }) => id === turn?.conversation)) return turn?.conversation
  }
  const squeezed = (text: string): string => text.replace(/\s/g, '')
  const rows = [...(await drawnConversation(running)).matchAll(SHOWN_PROMPT)].map(([, row = '']) => squeezed(row))
  const ranked = candidates.map((state) => {
    const prompt = squeezed(state.lastPrompt ?? '')
    const row = rows.findLastIndex((shown) => prompt.startsWith(shown))
    // Two panes in one folder may have been given the same prompt.
    const distance = isForTurn
      ? Math.abs((state.turn?.startedAt ?? 0) - (turn?.began ?? 0))
      : Number(state.id !== conversation)
    return { id: state.id, row, distance }
  })
  const [best] = ranked.sort((a, b) => b.row - a.row || a.distance - b.distance)
  // A command of the user's own is shown by its name, and stored as the prompt that it stands for.
  if (isForTurn) return best && (best.row >= 0 || !turn?.conversation) ? best.id : undefined
  if (best && best.row >= 0) return best.id === conversation ? undefined : best.id
  // An empty conversation may be another pane's, so its id is left for the first turn to tell.
  return candidates.some(({ updatedAt, startedAt }) => updatedAt === null && (startedAt ?? 0) >= running.since)
    ? null
    : undefined
}

/** An agent draws its name and version above each conversation, and leaves the earlier ones in the scrollback. */
async function drawnConversation({ link, dialect }: RunningAgent): Promise<string> {
  const { screen } = link.now()
  const text = await screen.read()
  const banner = text.lastIndexOf(`${dialect.label} v`)
  return banner >= 0 ? text.slice(banner) : (await screen.visible()).rows.join('\n')
}

/** The known conversation, those of `moreIds`, and those of the agent's folder that have been written since a time. */
async function candidatesFor(running: RunningAgent, since: number, moreIds: string[]): Promise<ConversationState[]> {
  const { dialect, link, services, process, account, conversation, turn } = running
  const { host } = link
  const known = [conversation, turn?.conversation, ...moreIds].filter((id) => typeof id === 'string')
  const changed = await services.conversations.changedSince(dialect.id, account, since)
  const ids = [...new Set([...known, ...changed.map(({ id }) => id)])].slice(0, MOST_CANDIDATES)
  const states = await Promise.all(
    ids.map((id) => services.conversations.stateOf({ agent: dialect.id, account, id }).catch(() => null)),
  )
  const cwd = (process.isShell && (await workingFolderOf(host, process.child.record.leader.pid))) || link.now().cwd
  const real = await host.realPath(cwd).catch(() => cwd)
  const found = states.filter((state) => state !== null)
  return found.filter(
    ({ id, parentId, folder, continuedIn }) =>
      parentId === null &&
      !found.some((other) => other.id === continuedIn) &&
      // An agent may make itself a worktree inside the folder.
      (known.includes(id) || (folder !== null && isWithin(folder, real))),
  )
}
