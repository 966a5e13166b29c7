export const AGENT_STATE_NAMES = ['working', 'needs-you', 'done', 'failed'] as const

export type AgentState = (typeof AGENT_STATE_NAMES)[number]

/** A program's report of its state, by OSC 7501. `clear` withdraws all that it has said. */
export interface Report {
  type: 'report'
  state: AgentState | 'idle' | 'clear'
  message?: string
  app?: string
  /** The id of its conversation. Empty while it has none. */
  session?: string
}

/** A report about one part of a program, such as a subagent or a question at its start. `a/b` is a part of `a`. */
export interface PartReport extends Pick<Report, 'state' | 'message'> {
  type: 'part'
  id: string
}

/**
 * An adapter's word on a conversation that the program has open, and that its signals do not speak of. A null state
 * withdraws it.
 */
export interface BackgroundReport {
  type: 'background'
  id: string
  state: AgentState | null
  message?: string
}

/** OSC 7501 lets a terminal keep this many records. */
export const MOST_PARTS = 256

/** What a program says about itself through the terminal. */
export type AgentSignal =
  | Report
  | PartReport
  | { type: 'notification' | 'title'; text: string }
  /** `isFullScreen` is for a program that takes single keys, as a pager or an editor does. */
  | { type: 'bell'; isFullScreen?: boolean }

export type AgentEvent =
  | AgentSignal
  | BackgroundReport
  | { type: 'typed' | 'gone' }
  | { type: 'exited'; failed: boolean }
  /** From `tender notify`, or from an adapter that has found out more than the agent signalled. */
  | { type: 'told'; state: AgentState | null; message: string }

export interface AgentStatus {
  state: AgentState | null
  /** The program's own message. */
  message: string | null
  /** It reports its state, so nothing is guessed from bells, titles or keys. */
  exact: boolean
}

export const NO_STATUS: AgentStatus = { state: null, message: null, exact: false }

/** A notification has no kinds, so a request is told from a finished turn by how agents word theirs. */
const BEGINS_A_REQUEST = /^(approval requested|codex wants to|plan mode prompt|(approve|allow) (?!list))/i
const ASKS =
  /needs (your|input)|waiting for (you|input)|(action|permission|approval) (is )?(required|needed)(?!:? (no|none)\b)/i
const NEGATION = /\b(no|not|none|nothing|nobody|never|without)\b|n['’]t\b/i
const CLAUSE_END = /[.,;:!?]\s|\s[-–—]\s|\b(?:and|but|so)\b/

/** Work comes before a turn that has ended, since it is what closing the pane would cost. */
const BY_URGENCY: (AgentState | null)[] = ['needs-you', 'working', 'failed', 'done', null]

const BRAILLE_SPINNER = /[\u2801-\u28ff]/

/** Whether a turn has begun and not ended. */
export function isInTurn(state: AgentState | null): state is 'working' | 'needs-you' {
  return state === 'working' || state === 'needs-you'
}

export function hasTurnEnded(state: AgentState | null): state is 'done' | 'failed' {
  return state === 'done' || state === 'failed'
}

/** The status that most needs to be shown. Among equals, the first. */
export function mostUrgent(first: AgentStatus, ...rest: AgentStatus[]): AgentStatus {
  const rank = ({ state }: AgentStatus): number => BY_URGENCY.indexOf(state)
  return rest.reduce((most, status) => (rank(status) < rank(most) ? status : most), first)
}

/** Whether a notification asks for something. "No further action needed" does not. */
function isRequest(text: string): boolean {
  if (BEGINS_A_REQUEST.test(text)) return true
  return [...text.matchAll(new RegExp(ASKS, 'gi'))].some(
    ({ index }) => !NEGATION.test(text.slice(0, index).split(CLAUSE_END).at(-1) ?? ''),
  )
}

export function nextStatus(status: AgentStatus, event: AgentEvent): AgentStatus {
  const guess = (state: AgentState | null): AgentStatus => (status.exact ? status : { ...NO_STATUS, state })
  const hasEnded = hasTurnEnded(status.state)
  switch (event.type) {
    case 'report': {
      const { state, message } = event
      if (state === 'clear') return NO_STATUS
      // Agents go idle straight after the end of a turn, which the user has yet to see.
      if (state === 'idle') return { ...(hasEnded ? status : NO_STATUS), exact: true }
      // Codex sends its message as a notification, just before the state that it belongs to.
      const keepsMessage = state === status.state || status.state === 'working'
      return { state, message: message || (keepsMessage ? status.message : null), exact: true }
    }
    case 'part':
    case 'background':
      return status
    case 'notification':
      // An agent that reports its state would have reported a request. This one is a reminder that it is idle.
      if (status.exact && hasEnded && isRequest(event.text)) return status
      return { ...guess(isRequest(event.text) ? 'needs-you' : 'done'), message: event.text }
    case 'told':
      return { ...status, state: event.state, message: event.message || null }
    case 'bell':
      // Some agents ring after the notification that said more.
      return status.message === null ? guess('needs-you') : status
    case 'title':
      if (BRAILLE_SPINNER.test(event.text)) return status.state === null ? guess('working') : status
      // A title without a spinner ends only work that a spinner began. `tender notify` gives its work a message.
      return status.state === 'working' && status.message === null ? guess(null) : status
    case 'typed':
      if (hasEnded) return { ...NO_STATUS, exact: status.exact }
      return status.state === 'working' ? status : guess(null)
    case 'gone':
      return NO_STATUS
    case 'exited':
      return { ...NO_STATUS, state: event.failed ? 'failed' : 'done' }
  }
}
