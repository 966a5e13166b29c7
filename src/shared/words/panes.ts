import type { AgentState } from '../agent-status.ts'
import type { PanePhase, PaneView } from '../panes.ts'
import { withoutMarkdown } from '../without-markdown.ts'
import { FOLDER_WORDS } from './folders.ts'

export const AGENT_STATES: Record<AgentState, string> = {
  working: 'Working',
  'needs-you': 'Needs you',
  done: 'Done',
  failed: 'Failed',
}

/** What a notification says when the program has given no message. */
export const STATE_REMARKS: Record<AgentState, string> = {
  working: 'It is at work.',
  'needs-you': 'It is waiting for your answer.',
  done: 'It has finished.',
  failed: 'It has stopped with an error.',
}

/** A pane's name, followed by the title of its conversation. */
export function fullName({ title, topic }: PaneView): string {
  return topic ? `${title}: ${topic}` : title
}

/** A pane's last message as a line. Only an answer loses its Markdown: in a request or an error, a mark may be a command's. */
export function messageLine({ lastMessage, agent: { state } }: Pick<PaneView, 'lastMessage' | 'agent'>): string | null {
  return lastMessage && (state === 'needs-you' || state === 'failed' ? lastMessage : withoutMarkdown(lastMessage))
}

export function exitText({ exit, timedOut }: PanePhase & { kind: 'exited' }): string {
  if (timedOut) return 'Stopped at its time limit.'
  return exit.signal ? `Ended by ${exit.signal}.` : `Exited with status ${exit.code}.`
}

/** Why nothing can be typed into a pane. */
export function notRunningText(phase: PanePhase, otherwise = 'The window says why.'): string {
  const opening = "The pane's program is not running."
  if (phase.kind === 'exited') return `${opening} ${exitText(phase)}`
  if (phase.kind === 'waiting-for-folder') return `${opening} ${FOLDER_WORDS.notAnswering(phase.folder)}`
  return 'cause' in phase ? `${opening} ${phase.cause}` : `${opening} ${otherwise}`
}

export const PANE_WORDS = {
  notStarted: 'This pane could not start.',
  broken: 'Tender met an error in this pane. The other panes go on, and the log has the details.',
  restoring: "Waiting for the processes of Tender's last run to end.",
  screensLost:
    'An error made Tender lose what the panes had shown since they were last saved. Their programs still run.',
  past: 'Restored. Nothing above is still running.',
  notResumed: 'This pane could not resume its conversation.',
  keptConversation: (id: string) => `The pane keeps its id, ${id}, until you start a new one.`,
  setUpFailed: 'The set-up of this worktree did not succeed.',
  agentWaits: 'Its agent has not been started. It starts once the set-up succeeds.',
  dormant: 'This command was not run again when Tender restored the pane.',
}

export function notificationFailedText(cause: string): string {
  return `The system would not show a notification: ${cause}\nAllow Tender's notifications in the system's settings. On macOS they also need a signed build. The sidebar still shows who needs you.`
}
