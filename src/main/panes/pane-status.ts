import { EventEmitter } from 'node:events'
import {
  type AgentEvent,
  type AgentState,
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
import type { SavedStatus } from './saved-pane.ts'

/** A bell that follows a key this closely is the program's answer to that key. A pager may first read a long file. */
const BEEP_MS = { inProgram: 1000, atPrompt: 5000, inFullScreen: 5000 }

/** A dialog can follow its notification by a second, since an agent may hold it back after a key. */
const DIALOG_DELAY_MS = 5000

/** For this long after a start, a spinner may only mean that an agent is loading its conversation. */
const REPLAY_MS = 30_000

/** How much of what was last typed is remembered. */
const TYPED_CHARACTERS = 4000

/** The focus has moved, or the pointer or its wheel has. A click may answer a dialog, so it counts as a key. */
const TERMINAL_REPORT = /^\x1b\[([IO]|<(3[2-9]|[4-9]\d);\d+;\d+[Mm])$/

/**
 * A pane's status: the most urgent of what its program signals, its other conversations, a question on its screen, and
 * how the last run left it. Emits `attention` when the user should be notified.
 */
export class PaneStatus extends EventEmitter<{ change: []; attention: [] }> {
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
  /** Goes up at each start and each turn. */
  turnNumber = 0
  /** The keys and pastes since the line that began the last turn. The agent's prompt may still hold them. */
  typed = ''
  readonly #program: Program
  readonly #watchers: Watcher[]
  /** The status of the program as a whole, which a part that waits for the user overrides. */
  #whole: AgentStatus = NO_STATUS
  /** The message of each part that waits for the user, by its id. */
  readonly #blockedParts = new Map<string, string | null>()
  /** The status of each conversation that is not on the screen, by its id. */
  readonly #background = new Map<string, AgentStatus>()
  #question: string | null = null
  /** How a turn ended in the last run. It holds until the user types, or there is news. */
  #restored: SavedStatus | null = null
  #startedAt = 0
  #notifiedAt = -Infinity
  #reportsBlocked = false
  #lastKey = { at: -Infinity, wasEnter: false }
  /** What last changed the state. `answered` is a key that cleared a request, and may or may not have answered it. */
  #changedBy: AgentEvent['type'] | 'answered' | null = null

  constructor(program: Program, watchers: Watcher[], saved?: SavedStatus | null) {
    super()
    this.#program = program
    this.#watchers = watchers
    this.#restored = saved?.state ? saved : null
    this.#show()
    this.lastAnswer = saved?.state === 'failed' ? null : (saved?.message ?? null)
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

  /** A turn is under way in one of its conversations. A question before the first is none. */
  get isInTurn(): boolean {
    const { state } = this.#live
    return isInTurn(state) && state === this.current.state && (this.hasHadTurn || this.#question === null)
  }

  /** What the next run shows. A turn that is under way ends with this one. */
  get saved(): Omit<SavedStatus, 'unseen'> | null {
    const { state, message } = this.current
    if (this.#restored) return this.#restored
    if (hasTurnEnded(state)) return { state, message, since: this.since }
    return this.lastAnswer === null ? null : { state: null, message: this.lastAnswer, since: null }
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
    if (isInTurn(this.#live.state)) return false
    if (this.#live.exact || this.#changedBy === 'told') return true
    return Boolean(this.#program.showsWork) && this.#changedBy !== 'answered'
  }

  /** What this run of the program has said, of all its conversations. */
  get #live(): AgentStatus {
    // Among turns that have ended, the last to be told of is shown.
    const [{ onScreen }, latestFirst] = [this, [...this.#background.values()].reverse()]
    return mostUrgent(hasTurnEnded(onScreen.state) ? NO_STATUS : onScreen, ...latestFirst, onScreen)
  }

  /** Begins a new run of the program. */
  reset(): void {
    this.#changedBy = this.#question = null
    this.#whole = NO_STATUS
    this.#background.clear()
    this.#blockedParts.clear()
    this.#reportsBlocked = false
    this.hasHadEnter = this.hasHadTurn = false
    this.typed = ''
    this.workNumber++
    this.turnNumber++
    this.#startedAt = performance.now()
    this.#lastKey = { at: -Infinity, wasEnter: false }
    this.#show()
  }

  /** Takes effect at the next `reset` or `update`. */
  forgetRestored(): void {
    this.#restored = null
  }

  /** Shows Failed, without asking the program or its watchers, which may be what has failed. */
  fail(): void {
    this.forgetRestored()
    this.reset()
    this.#whole = { ...NO_STATUS, state: 'failed' }
    this.#show()
  }

  /** Returns false for a report of the terminal's, which is no key. */
  noteKey(data: string): boolean {
    if (TERMINAL_REPORT.test(data)) return false
    this.#lastKey = { at: performance.now(), wasEnter: data.endsWith('\r') }
    this.typed = (this.typed + data).slice(-TYPED_CHARACTERS)
    this.hasHadEnter ||= this.#lastKey.wasEnter
    if (/[\r\n]/.test(data)) {
      this.workNumber++
      this.hasSignalledSinceEnter = false
    }
    return true
  }

  /** Sets or withdraws a question that is on the screen, which the program may not have signalled. */
  setQuestion(question: string | null): void {
    const before = this.current.state
    this.#question = question
    if (!this.#show()) return
    if (question !== null && before !== this.current.state) this.emit('attention')
    this.emit('change')
  }

  /** Applies a signal from the process. Without the process, only a title still counts. */
  receive(event: AgentEvent, process: PaneProcess | null): void {
    if (event.type === 'title') {
      const before = this.#program.title(this.terminalTitle)
      this.terminalTitle = event.text
      if (this.#program.title(event.text) !== before) this.emit('change')
    }
    if (process && !(event.type === 'bell' && this.#isBeep(process, event.isFullScreen))) this.update(event)
  }

  update(event: AgentEvent): void {
    const translated = this.#watchers.reduce(
      (given, watcher) => watcher.translate?.(given, this.#whole) ?? given,
      event,
    )
    const [shown, before, wasInTurn] = [this.current, this.#live, isInTurn(this.#whole.state)]
    this.#whole = this.#program.readStatus?.(this.#whole, translated) ?? nextStatus(this.#whole, translated)
    this.#noteBlocked(translated)
    this.#noteBackground(translated, wasInTurn)
    this.#noteTurn(event, before)
    if (event.type === 'notification' || translated.type === 'notification') this.#notifiedAt = performance.now()
    if (event.type === 'gone') this.#beginJob()
    if (event.type === 'gone' || event.type === 'exited') this.#question = null
    if (this.#outdatesRestored(event, before)) this.#restored = null
    if (!this.#show()) return
    const { state, message } = this.current
    const isNew = state !== shown.state || (message !== shown.message && message !== null)
    if (isNew && (state === 'needs-you' || (hasTurnEnded(state) && !this.#restored))) this.emit('attention')
    this.emit('change')
  }

  /** Works out the current status. True if it has changed. */
  #show(): boolean {
    const [before, live, restored] = [this.current, this.#live, this.#restored]
    const isLoading = live.state === 'working' && !live.exact && performance.now() - this.#startedAt < REPLAY_MS
    let next = live
    if (restored && (isLoading || !isInTurn(live.state)))
      next = { state: restored.state, message: restored.message, exact: live.exact }
    if (this.#question !== null && !(live.state === 'working' && live.exact))
      next = { ...live, state: 'needs-you', message: (live.state === 'needs-you' && live.message) || this.#question }
    const { state, message, exact } = (this.current = next)
    if (restored && state === restored.state) this.since = restored.since
    else if (state !== before.state) this.since = state && Date.now()
    if (state === before.state && message === before.message && exact === before.exact) return false
    if (state === 'done' || state === 'working') this.lastAnswer = state === 'done' ? message : null
    return true
  }

  /** An agent that resumes may say again how its last turn ended. News has other words, or follows reported work. */
  #outdatesRestored(event: AgentEvent, before: AgentStatus): boolean {
    if (event.type === 'typed' || event.type === 'gone' || event.type === 'exited') return true
    const { state, message } = this.#live
    const hasOtherWords = message !== null && message !== this.#restored?.message
    return hasTurnEnded(state) && (hasOtherWords || (before.exact && isInTurn(before.state)))
  }

  /** A shell's next job may be another agent, with questions of its own before its first turn. */
  #beginJob(): void {
    this.lastAnswer = null
    this.hasHadTurn = false
    this.turnNumber++
  }

  #noteTurn(event: AgentEvent, before: AgentStatus): void {
    const { state } = this.#live
    if (state === before.state) return
    this.#changedBy = event.type === 'typed' && before.state === 'needs-you' ? 'answered' : event.type
    this.hasSignalledSinceEnter ||= state !== null
    this.hasHadTurn ||= state !== null && state !== 'needs-you'
    if (!isInTurn(state) || isInTurn(before.state)) return
    this.typed = this.typed.slice(this.typed.lastIndexOf('\r') + 1)
    this.workNumber++
    this.turnNumber++
  }

  #noteBackground(event: AgentEvent, wasInTurn: boolean): void {
    if (event.type === 'background') {
      const { id, state, message } = event
      this.#background.delete(id)
      if (state) this.#background.set(id, { state, message: message || null, exact: this.#whole.exact })
    }
    const hasNewerAnswer = this.#whole.state === 'done' && this.#whole.message !== null && wasInTurn
    const isOutdated = (state: AgentState | null): boolean =>
      event.type === 'typed' ? hasTurnEnded(state) : hasNewerAnswer && state === 'done'
    for (const [id, { state }] of this.#background)
      if (event.type === 'gone' || event.type === 'exited' || isOutdated(state)) this.#background.delete(id)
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
  #isBeep(process: PaneProcess, isFullScreen = false): boolean {
    const { at, wasEnter } = this.#lastKey
    const sinceKeyMs = performance.now() - at
    if (process.shellHasTerminal) return !wasEnter && sinceKeyMs < BEEP_MS.atPrompt
    // In a pager or an editor Enter is a key like any other. Elsewhere it begins work, whose end the bell may announce.
    const isAgent = this.#program.agentId !== undefined || this.#watchers.some(({ guest }) => guest)
    if (isFullScreen && !isAgent) return sinceKeyMs < BEEP_MS.inFullScreen
    // After the answer to one request, a bell is the next request.
    return !wasEnter && this.#changedBy !== 'answered' && sinceKeyMs < BEEP_MS.inProgram
  }
}
