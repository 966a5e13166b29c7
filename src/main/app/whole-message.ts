import { isInTurn } from '../../shared/agent-status.ts'
import { oneLine } from '../../shared/one-line.ts'
import type { LastExchange } from '../../shared/overview.ts'
import type { PaneView } from '../../shared/panes.ts'
import type { Conversations } from '../conversations/conversations.ts'
import { inputStateOf, promptBoxOf } from '../panes/dialogs.ts'
import type { Pane } from '../panes/pane.ts'
import { lastBlockOn } from '../panes/screen-end.ts'

/** Enough of a status's line to tell which answer it was cut from. */
const COMPARED_CHARACTERS = 40

/** The whole of what a pane's status gives one line of: its last turn, and the dialog that its agent waits at. */
export async function lastExchangeOf(pane: Pane, conversations: Conversations): Promise<LastExchange> {
  const { view } = pane
  // No agent reports its menus, so the screen is read whatever the status is.
  const box = await promptBoxOf(pane)
  const [turn, { kind, screen }] = await Promise.all([lastTurnOf(view, conversations), inputStateOf(pane, box)])
  // An agent may announce a dialog before it draws that in place of its prompt.
  const end = box?.isShown(screen) ? '' : lastBlockOn(screen)
  if (kind === 'dialog' && pane.process) return { ...turn, dialog: end, screen: null }
  // Of an agent that Tender has no reader for, the screen is all there is.
  return { ...turn, dialog: null, screen: view.conversation ? null : end }
}

/** The answer is the status's line if no more can be read. */
async function lastTurnOf(
  view: PaneView,
  conversations: Conversations,
): Promise<Omit<LastExchange, 'dialog' | 'screen'>> {
  const { agent, conversation, lastMessage } = view
  const line = isInTurn(agent.state) || agent.state === 'failed' ? null : lastMessage
  const onlyLine = { prompt: null, answer: line, action: null }
  const state = conversation && (await conversations.stateOf(conversation).catch(() => null))
  if (!state) return onlyLine
  const { lastPrompt: prompt, lastAction, turn } = state
  if (isInTurn(agent.state) && turn?.outcome === 'running')
    return { prompt, answer: state.lastMessage, action: agent.state === 'working' ? lastAction : null }
  // An agent signals a turn before it has saved the start of it.
  if (agent.state === 'working') return onlyLine
  const answer = await conversations.lastAnswerOf(conversation).catch(() => null)
  // The line may be from another of the pane's conversations.
  const isSame = oneLine(answer ?? '').startsWith(line?.slice(0, COMPARED_CHARACTERS) ?? '')
  return isSame ? { prompt, answer, action: null } : onlyLine
}
