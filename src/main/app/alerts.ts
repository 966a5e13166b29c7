import { AGENT_STATES, messageLine, STATE_REMARKS } from '../../shared/words/panes.ts'
import type { Pane } from '../panes/pane.ts'
import type { Services } from './services.ts'

/** An agent's message comes a moment after its state. An alert waits this long, to have both. */
const GATHER_MS = 400

export interface Alert {
  pane: Pane
  title: string
  body: string
}

/** Calls `show` with the text of a notification for each agent that wants the user while its pane is out of view. */
export function watchForAlerts(
  { workbench, preferences }: Pick<Services, 'workbench' | 'preferences'>,
  show: (alert: Alert) => void,
): void {
  const due = new Set<Pane>()
  const alert = (pane: Pane): void => {
    due.delete(pane)
    const { title: name, topic, agent } = pane.view
    if (!preferences.settings.notifications || !agent.state || !pane.unseen || !workbench.pane(pane.id)) return
    const line = messageLine({ lastMessage: agent.message, agent }) || STATE_REMARKS[agent.state]
    const body = [line, topic && `(${topic})`].filter(Boolean).join('\n')
    show({ pane, title: `${name} in ${pane.workspace.name}: ${AGENT_STATES[agent.state]}`, body })
  }
  workbench.on('attention', (pane) => {
    if (!due.has(pane)) setTimeout(() => alert(pane), GATHER_MS).unref()
    due.add(pane)
  })
}
