// Finds an agent that has stopped to ask something, and has not signalled it: at a trust question, a sign-in, an offer
// to update, an error. What the user has opened from the agent's prompt, such as a menu, is no question.
import { inputStateOf, promptBoxOf, questionOn, showsDialog } from './dialogs.ts'
import type { PaneParts } from './pane-parts.ts'

/** The time between looks at a screen that changes. A question must be there at two, so that a passing one is missed. */
const LOOK_MS = 400

/** For this long after a key at a question, whatever is drawn is looked at without delay. */
const ANSWER_MS = 2000

/** A known agent that has shown neither its prompt nor a dialog, and printed nothing for this long, is not loading. */
const STUCK_MS = 20_000

/** For this long after a line, a shell's job may turn out to be an agent that has not signalled yet. */
const AGENT_START_MS = 60_000

/** What a look has found. `proof` must be the same at the next look, `afterMs` later. */
interface Sighting {
  question: string
  proof: string
  afterMs: number
}

export class QuestionWatch {
  readonly #pane: PaneParts
  readonly #log: (error: unknown) => void
  /** The turn in or after which the user last pressed a key at the prompt. Dialogs are theirs until the next one. */
  #usersTurn = -1
  #keyAt = -Infinity
  #lineAt = -Infinity
  #seen: { proof: string; at: number } | null = null
  #isAsked = false
  #timer: { handle: NodeJS.Timeout; at: number } | null = null
  #looks = 0

  constructor(pane: PaneParts, log: (error: unknown) => void) {
    this.#pane = pane
    this.#log = log
    // A script that has answered a question must not find it still there.
    pane.screen.on('written', () =>
      this.#lookIn(this.#isAsked && performance.now() - this.#keyAt < ANSWER_MS ? 0 : LOOK_MS),
    )
    pane.status.on('change', () => this.#lookIn(pane.status.isBlocked ? 0 : LOOK_MS))
  }

  /** Call before the program can have drawn its answer to the key. */
  noteKey(isEnterInShell: boolean): void {
    this.#keyAt = performance.now()
    if (isEnterInShell) this.#lineAt = this.#keyAt
    if (!this.#hasAgent) this.#usersTurn = -1
    else if (this.#isWatching) this.#try(() => this.#noteKeyAtPrompt())
  }

  stop(): void {
    clearTimeout(this.#timer?.handle)
    this.#timer = this.#seen = null
    this.#isAsked = false
    this.#looks++
  }

  get #hasAgent(): boolean {
    const { program, watchers } = this.#pane
    return program.agentId !== undefined || watchers.some(({ guest }) => guest)
  }

  get #isWatching(): boolean {
    const { process, status } = this.#pane
    if (!process || status.turnNumber === this.#usersTurn) return false
    return this.#hasAgent || performance.now() - this.#lineAt < AGENT_START_MS
  }

  async #noteKeyAtPrompt(): Promise<void> {
    const { screen, status } = this.#pane
    const { turnNumber } = status
    const [shown, box] = await Promise.all([screen.visible(), promptBoxOf(this.#pane)])
    if (box ? box.isShown(shown) : !showsDialog(shown)) this.#usersTurn = turnNumber
  }

  /** Has the next look come no later than this. */
  #lookIn(ms: number): void {
    const at = performance.now() + ms
    if ((this.#timer && this.#timer.at <= at) || !(this.#isAsked || this.#isWatching)) return
    clearTimeout(this.#timer?.handle)
    this.#timer = { at, handle: setTimeout(() => this.#try(() => this.#look()), ms).unref() }
  }

  async #look(): Promise<void> {
    this.#timer = null
    const look = ++this.#looks
    const sighting = this.#isWatching ? await this.#sight() : null
    if (look !== this.#looks) return
    if (!sighting) {
      this.#seen = null
      return this.#ask(null)
    }
    const { question, proof, afterMs } = sighting
    const seen = (this.#seen = this.#seen?.proof === proof ? this.#seen : { proof, at: performance.now() })
    const leftMs = seen.at + afterMs - performance.now()
    // One dialog may lead straight to the next.
    if (leftMs <= 0 || (this.#isAsked && afterMs === LOOK_MS)) return this.#ask(question)
    this.#ask(null)
    this.#lookIn(leftMs)
  }

  async #sight(): Promise<Sighting | null> {
    const pane = this.#pane
    const { state, exact } = pane.status.onScreen
    // An agent that reports its turn also reports the questions in it.
    if (exact && (state === 'working' || (state === 'needs-you' && pane.status.hasHadTurn))) return null
    // Naming a shell's job takes a list of all processes, so that is left until it shows a dialog.
    if (!this.#hasAgent && !showsDialog(await pane.screen.visible())) return null
    const box = await promptBoxOf(pane)
    if (!box && !this.#hasAgent) return null
    const { kind, screen } = await inputStateOf(pane, box)
    if (pane.process?.shellHasTerminal) return null
    const obstacle = box?.obstacleOn?.(screen)
    if (obstacle) return { question: obstacle, proof: obstacle, afterMs: LOOK_MS }
    const [question, whole] = [questionOn(screen), screen.rows.join('\n')]
    if (!question) return null
    if (pane.status.isBlocked) return { question, proof: question, afterMs: 0 }
    // Without a prompt to miss, only a screen that stands still tells a dialog from "esc to cancel" beside a spinner.
    if (kind === 'dialog' && !box?.isShown(screen) && showsDialog(screen))
      return { question, proof: box ? 'dialog' : whole, afterMs: LOOK_MS }
    // In a shell or a profile, it may have been told to work without a prompt.
    const isStuck = kind === 'unrecognised' && state === null && box?.agentId === pane.program.agentId
    return isStuck ? { question, proof: whole, afterMs: STUCK_MS } : null
  }

  #ask(question: string | null): void {
    this.#isAsked = question !== null
    this.#pane.status.setQuestion(question)
  }

  /** A look that the end of the process cuts short has not failed. */
  #try(step: () => Promise<void>): void {
    step().catch((error: unknown) => this.#pane.process && this.#log(error))
  }
}
