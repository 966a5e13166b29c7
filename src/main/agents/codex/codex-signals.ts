// What Codex's title and notifications mean. Older versions have no other signals.
import type { AgentEvent, AgentStatus } from '../../../shared/agent-status.ts'
import { oneLine } from '../../../shared/one-line.ts'
import { dialogTextOn, questionOn, showsDialog } from '../../panes/dialogs.ts'
import type { VisibleScreen } from '../../panes/screen/visible-screen.ts'

/** It blinks for as long as a request is open. */
const ASKING_TITLE = /^\[ . \] Action Required( \| |$)/
const SPINNER = /^[\u2801-\u28ff] /

/** Any other notification is an answer, whatever its words. */
const REQUEST = /^(Approval requested|Codex wants to|Plan mode prompt)/

const UNWORDED_REQUEST = 'Codex is waiting for your approval or input'

/** Changes no status. */
const IGNORED: AgentEvent = { type: 'background', id: '', state: null }

/** A title without its spinner or its call for action. */
export function plainTitle(title: string): string {
  return title.replace(ASKING_TITLE, '').replace(SPINNER, '')
}

/** Words for a request that was signalled without any, as Codex's are unless it is told to notify. Null if it has some. */
export function requestOn(screen: VisibleScreen, { state, message }: AgentStatus): string | null {
  if (state !== 'needs-you' || (message !== null && message !== UNWORDED_REQUEST) || !showsDialog(screen)) return null
  const command = /^\$ (.+)/m.exec(dialogTextOn(screen))?.[1]
  return command ? oneLine(`Approval requested: ${command}`) : questionOn(screen)
}

/** Gives the events that the status should get in place of Codex's own. */
export class CodexSignals {
  #isAsking = false
  /** Codex sends the notification of a conversation's last answer again when it shows that conversation. */
  #mayReplay = true

  noteSwitch(): void {
    this.#mayReplay = true
  }

  translate(event: AgentEvent, status: AgentStatus): AgentEvent {
    const wasAsking = this.#isAsking
    if (event.type === 'title') this.#isAsking = ASKING_TITLE.test(event.text)
    if (event.type === 'typed') this.#mayReplay = false
    // It rings for a request and for an answer alike.
    if (event.type === 'bell') return IGNORED
    if (status.exact) return event
    switch (event.type) {
      case 'title':
        if (this.#isAsking)
          return status.state === 'needs-you' ? event : { type: 'notification', text: UNWORDED_REQUEST }
        return wasAsking ? { type: 'told', state: SPINNER.test(event.text) ? 'working' : null, message: '' } : event
      case 'notification':
        if (this.#isAsking || REQUEST.test(event.text)) return { type: 'told', state: 'needs-you', message: event.text }
        return this.#mayReplay ? IGNORED : { type: 'told', state: 'done', message: event.text }
      case 'typed':
        // The title tells whether the key was an answer.
        return this.#isAsking ? IGNORED : event
      default:
        return event
    }
  }
}
