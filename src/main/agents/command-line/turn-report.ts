import type { Report } from '../../../shared/agent-status.ts'
import type { ConversationState } from '../../../shared/conversations.ts'
import { oneLine } from '../../../shared/one-line.ts'
import { AGENT_WORDS } from '../../../shared/words/agents.ts'

/** An agent can write a quick turn whole before Tender has heard that it began. */
export const SIGNAL_DELAY_MS = 2000

/** How a conversation's last turn ended, as a report. For one that runs, what the agent would be asking to do. */
export function reportOf({ turn, lastMessage, lastAction }: ConversationState): Report {
  const report = (state: Report['state'], message?: string | null): Report => ({
    type: 'report',
    state,
    message: oneLine(message ?? ''),
  })
  switch (turn?.outcome) {
    case 'running':
      return report('needs-you', lastAction && AGENT_WORDS.request(lastAction))
    case 'done':
      return report('done', lastMessage)
    case 'failed':
      return report('failed', turn.error)
    default:
      return report('idle')
  }
}
