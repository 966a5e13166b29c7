import type { LastExchange } from '../overview.ts'
import { type PaneView, stateOf } from '../panes.ts'
import type { PromptWait } from '../prompts.ts'
import { count } from './figures.ts'

export const OVERVIEW_WORDS = {
  empty: 'No agent is open. Each one that you start appears here, from every workspace.',
  closed: 'This pane has been closed.',
  nothingSaid: 'It has said nothing yet.',
  unreadable: (cause: string): string => `Tender could not read this pane: ${cause}`,
  answerInPane: 'Answer this in its pane. Words sent from here never answer it.',
  keys: '↑ ↓ choose · Type to reply · Enter goes to the pane · Shift+Enter to its changes · Page Down scrolls',
  keptReply: (problem: string): string => `${problem} The Overview still has your reply.`,
  action: (action: NonNullable<LastExchange['action']>): string =>
    action.kind === 'command' ? `$ ${action.text}` : `Editing ${action.paths.join(', ')}`,
}

const REPLY_OBSTACLES: Record<PromptWait['kind'], string> = {
  dialog: 'the agent is showing a dialog, and Enter would answer that. Answer it in its pane',
  draft: 'its prompt holds words that would go with yours. Send or clear them in its pane',
  aside: 'its prompt is that of another conversation. Go back to this one in its pane',
  command: 'its prompt holds the start of a command. Finish or clear that in its pane',
  prompt: 'the agent does not show its prompt. Look at its pane',
  start: 'the agent has not started. Look at its pane',
}

export const REPLY_REFUSALS = {
  noAgent: 'Nothing was sent, because no agent is running in this pane.',
  obstacle: ({ kind }: PromptWait, mayBePasted: boolean): string =>
    `${mayBePasted ? 'Your reply may be in its prompt, but Enter was not pressed' : 'Nothing was sent'}, because ${REPLY_OBSTACLES[kind]}.`,
}

/** `2 need you · 5 working · 1 done` */
export function tallyText(panes: PaneView[]): string {
  const tally = (['needs-you', 'failed', 'working', 'done', null] as const).flatMap((state) => {
    const { length } = panes.filter((pane) => stateOf(pane) === state)
    const words = state === 'needs-you' ? `need${length === 1 ? 's' : ''} you` : (state ?? 'with no status')
    return length > 0 ? `${count(length)} ${words}` : []
  })
  return tally.join(' · ')
}
