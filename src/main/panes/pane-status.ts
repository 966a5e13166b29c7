import { EventEmitter } from 'node:events'
import {
  type AgentEvent,
  type AgentStatus,
  hasTurnEnded,
  isInTurn,
  MOST_PARTS,
  mostUrgent,
  NO_STATUS,
  nextStatus,
} from '../../shared/agent-status.ts'
import type { PaneProcess } from './pane-process.ts'
import type { Program, Watcher } from './program.ts'

/** A bell that follows a key this closely is the program's answer to that key. */
const BEEP_MS = { inProgram: 1000, atPrompt: 5000 }

/** A dialog can follow its notification by a second, since an agent may hold it back after a key. */
const DIALOG_DELAY_MS = 5000

const FOCUS_REPORT = /^\x1b\[[IO]$/

/** The status that a pane's program has signalled. Emits `attention` when the user should be notified. */
export class PaneStatus extends EventEmitter<{ change: []; attention: [] }> {
  /** The most urgent status of all its conversations. */
  current: AgentStatus = NO_STATUS
  /** When the current state began, in milliseconds since the epoch. */
  since: number | null = null
  terminalTitle: string | null = null
  /** The message with which the last turn ended. It is kept after the status has been cleared. */
  lastAnswer: string | null = null
  /** Enter has been pressed since the program started. */
  hasHadEnter = false
  /** A turn has begun or ended since the program started. */
  hasHadTurn = false
  /** The program has signalled a new state since the last Enter. */
  hasSignalledSinceEnter = false
  /** Goes up whenever new work may have begun: at each start, each line that is entered, and each turn. */
  workNumber = 0
  readonly #program: Program
  readonly #watchers: Watcher[]
  /** The status of the program as a whole, which a part that waits for the user overrides. */
  #whole: AgentStatus = NO_STATUS
  /** The message of each part that waits for the user, by its id. */
  readonly #blockedParts = new Map<string, string | null>()
  /** The status of each conversation that is not on the screen, by its id. */
  readonly #background = new Map<string, AgentStatus>()
  #notifiedAt = -Infinity
  #reportsBlocked = false
  #lastKey = { at: -Infinity, wasEnter: false }
  /** What last changed the state. `answered` is a key that cleared a request, and may or may not have answered it. */
  #changedBy: AgentEvent['type'] | 'answered' | null = null

  constructor(program: Program, watchers: Watcher[]) {
    super()
    this.#program = program
    this.#watchers = watchers
  }

  /** What the program has signalled of itself as a whole. */
  get signalled(): AgentStatus {
    return this.#whole
  }

  /** The status of the conversation on the screen, to which keys go. */
  get onScreen(): AgentStatus {
    const [message] = this.#blockedParts.values()
    return message === undefined || this.#reportsBlocked ? this.#whole : { state: 'needs-you', message, exact: true }
  }

  /** Keys have been typed since the last Enter. */
  get hasDraft(): boolean {
    return this.#lastKey.at > -Infinity && !this.#lastKey.wasEnter
  }

  /** The program reports that it cannot go on until the user has answered. */
  get isBlocked(): boolean {
    return this.#reportsBlocked || this.#blockedParts.size > 0
  }

  /** A notification has just come, and no key since, so a dialog that it announces may not be on the screen yet. */
  get isJustNotified(): boolean {
    return this.#notifiedAt > this.#lastKey.at && performance.now() - this.#notifiedAt < DIALOG_DELAY_MS
  }

  /** Whether the lack of a turn is known, and not only guessed. */
  get isCertain(): boolean {
    if (this.current.exact || this.#changedBy === 'told') return true
    return Boolean(this.#program.showsWork) && this.#changedBy !== 'answered'
  }

  reset(): void {
    this.#changedBy = null
    this.current = this.#whole = NO_STATUS
    this.since = null
    this.#background.clear()
    this.#blockedParts.clear()
    this.#reportsBlocked = false
    this.hasHadEnter = this.hasHadTurn = false
    this.workNumber++
    this.#lastKey = { at: -Infinity, wasEnter: false }
  }

  noteKey(data: string): void {
    if (!FOCUS_REPORT.test(data)) this.#lastKey = { at: performance.now(), wasEnter: data.endsWith('\r') }
    this.hasHadEnter ||= this.#lastKey.wasEnter
    if (!/[\r\n]/.test(data)) return
    this.workNumber++
    this.hasSignalledSinceEnter = false
  }

  /** Applies a signal from the process. Without the process, only a title still counts. */
  receive(event: AgentEvent, process: PaneProcess | null): void {
    if (event.type === 'title') {
      const before = this.#program.title(this.terminalTitle)
      this.terminalTitle = event.text
      if (this.#program.title(event.text) !== before) this.emit('change')
    }
    if (process && !(event.type === 'bell' && this.#isBeep(process))) this.update(event)
  }

  update(event: AgentEvent): void {
    const before = this.current
    const translated = this.#watchers.reduce(
      (given, watcher) => watcher.translate?.(given, this.#whole) ?? given,
      event,
    )
    this.#whole = this.#program.readStatus?.(this.#whole, translated) ?? nextStatus(this.#whole, translated)
    this.#noteBlocked(translated)
    this.#noteBackground(translated)
    const { state, message, exact } = (this.current = mostUrgent(this.onScreen, ...this.#background.values()))
    if (state !== before.state) this.since = state && Date.now()
    if (state !== before.state)
      this.#changedBy = event.type === 'typed' && before.state === 'needs-you' ? 'answered' : event.type
    if (state !== before.state && state !== null) this.hasSignalledSinceEnter = true
    this.hasHadTurn ||= state !== null && state !== 'needs-you'
    if (isInTurn(state) && !isInTurn(before.state)) this.workNumber++
    if (event.type === 'notification') this.#notifiedAt = performance.now()
    if (event.type === 'gone') this.lastAnswer = null
    if (state === before.state && message === before.message && exact === before.exact) return
    if (state === 'done' || state === 'working') this.lastAnswer = state === 'done' ? message : null
    const isNew = state !== before.state || (message !== before.message && message !== null)
    if (isNew && state !== null && state !== 'working') this.emit('attention')
    this.emit('change')
  }

  #noteBackground(event: AgentEvent): void {
    if (event.type === 'background') {
      const { id, state, message } = event
      if (state) this.#background.set(id, { state, message: message || null, exact: this.#whole.exact })
      else this.#background.delete(id)
    }
    for (const [id, { state }] of this.#background)
      if (event.type === 'gone' || event.type === 'exited' || (event.type === 'typed' && hasTurnEnded(state)))
        this.#background.delete(id)
  }

  #noteBlocked(event: AgentEvent): void {
    const isCleared = 'state' in event && event.state === 'clear'
    if (event.type === 'part') {
      for (const id of this.#blockedParts.keys())
        if (id === event.id || (isCleared && id.startsWith(`${event.id}/`))) this.#blockedParts.delete(id)
      if (event.state === 'needs-you' && this.#blockedParts.size < MOST_PARTS)
        this.#blockedParts.set(event.id, event.message || null)
    } else if (isCleared || event.type === 'gone' || event.type === 'exited') this.#blockedParts.clear()
    if (event.type === 'report' || this.#whole.state !== 'needs-you')
      this.#reportsBlocked = this.#whole.state === 'needs-you'
  }

  /** Whether a bell is only the response to a key, as a shell's is to Backspace on an empty line. */
  #isBeep(process: PaneProcess): boolean {
    const { at, wasEnter } = this.#lastKey
    if (wasEnter) return false
    if (process.shellHasTerminal) return performance.now() - at < BEEP_MS.atPrompt
    // After the answer to one request, a bell is the next request.
    return this.#changedBy !== 'answered' && performance.now() - at < BEEP_MS.inProgram
  }
}
