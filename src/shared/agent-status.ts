export type AgentState = 'working' | 'needs-you' | 'done' | 'failed'

/** What a program says about itself through the terminal. */
export type AgentSignal = { type: 'osc-7501' | 'osc-9' | 'title'; text: string } | { type: 'bell' }

export type AgentEvent = AgentSignal | { type: 'typed' | 'gone' } | { type: 'exited'; failed: boolean }

export interface AgentStatus {
  state: AgentState | null
  /** The program's own words for it. */
  message: string | null
  /** It reports its state by OSC 7501, so nothing is guessed from bells, titles or keys. */
  exact: boolean
}

export const NO_STATUS: AgentStatus = { state: null, message: null, exact: false }

const REPORTED = new Map<string, AgentState | null>([
  ['idle', null],
  ['working', 'working'],
  ['blocked', 'needs-you'],
  ['done', 'done'],
  ['error', 'failed'],
])

/** OSC 9 has no kinds, so a request is told from a finished turn by how Codex and Claude Code word theirs. */
const ASKS = /^(approval requested|codex wants to|plan mode prompt)|needs your|waiting for your|action required/i

/** ConEmu's commands, such as `4;1;50` for progress, share the number. */
const CONEMU_COMMAND = /^\d+(;|$)/

const BRAILLE_SPINNER = /[\u2801-\u28ff]/

export function nextStatus(status: AgentStatus, event: AgentEvent): AgentStatus {
  const guess = (state: AgentState | null): AgentStatus => (status.exact ? status : { ...NO_STATUS, state })
  switch (event.type) {
    case 'osc-7501': {
      const reported = /(?:^|:)state=([^:]*)/.exec(event.text)?.[1] ?? ''
      if (reported === 'clear') return NO_STATUS
      const state = REPORTED.get(reported)
      if (state === undefined) return status
      // Codex goes idle straight after "done", which the user has yet to see.
      if (state === null && status.state === 'done') return { ...status, exact: true }
      return { state, message: state === status.state ? status.message : null, exact: true }
    }
    case 'osc-9':
      return CONEMU_COMMAND.test(event.text)
        ? status
        : { ...guess(ASKS.test(event.text) ? 'needs-you' : 'done'), message: event.text }
    case 'bell':
      // Some agents ring after the notification that said more.
      return status.message === null ? guess('needs-you') : status
    case 'title':
      if (BRAILLE_SPINNER.test(event.text)) return status.state === null ? guess('working') : status
      return status.state === 'working' ? guess(null) : status
    case 'typed':
      if (status.state === 'done') return { ...NO_STATUS, exact: status.exact }
      return status.state === 'working' ? status : guess(null)
    case 'gone':
      return NO_STATUS
    case 'exited':
      return { ...NO_STATUS, state: event.failed ? 'failed' : 'done' }
  }
}
