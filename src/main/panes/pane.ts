import { EventEmitter } from 'node:events'
import { messageOf } from '../../shared/errors.ts'
import { type Card, isView, type PaneAction, type PaneView, type Size } from '../../shared/panes.ts'
import { PANE_WORDS } from '../../shared/words/panes.ts'
import type { Workspace } from '../../shared/workspace.ts'
import type { Host } from '../hosts/host.ts'
import { workingFolderOf } from '../hosts/working-folder.ts'
import { deliverPrompt } from './deliver-prompt.ts'
import { HeldInput } from './held-input.ts'
import { launchInPane, type PaneContext } from './launch.ts'
import { type LifeEvent, type LifeState, nextState } from './pane-life.ts'
import type { PaneProcess } from './pane-process.ts'
import { PaneStatus } from './pane-status.ts'
import { viewOf } from './pane-view.ts'
import type { Outcome, PaneLink, Program, Watcher } from './program.ts'
import { QuestionWatch } from './question-watch.ts'
import type { SavedPane } from './saved-pane.ts'
import { markedAsPast, type SavedScreen } from './screen/saved-screen.ts'
import { Screen } from './screen/screen.ts'
import { enterInShell } from './typing.ts'

export interface PaneOptions {
  saved: SavedPane
  workspace: Workspace
  context: PaneContext
  program(link: PaneLink): Program
  watchers?(link: PaneLink): Watcher[]
  /** Set for a pane of an earlier run, which cannot start until it is told that it is `swept`. */
  restored?: { screen: SavedScreen | null }
  prompt?: string | null
}

/** A wait between the end of a pane's program and its next start, and the card that explains it. */
export interface Pause {
  card: Card
  until(signal: AbortSignal): Promise<void>
}

/** A program on a pty, and its screen. Emits `change` when its view or saved form has, and `attention` with a new status. */
export class Pane extends EventEmitter<{ change: []; attention: [] }> {
  readonly id: string
  readonly workspace: Workspace
  readonly host: Host
  readonly screen: Screen
  readonly program: Program
  /** The program is the first of them. */
  readonly watchers: Watcher[]
  readonly status: PaneStatus
  unseen: boolean
  readonly #questions: QuestionWatch
  readonly #context: PaneContext
  readonly #held = new HeldInput()
  #saved: SavedPane
  #prompt: string | null
  #isFirstStart: boolean
  #state: LifeState
  #card: Card | null = null
  #process: PaneProcess | null = null
  /** Each start ends the attempt before it, and waits until that is over. */
  #attempt = { abort: new AbortController(), over: Promise.resolve() }

  constructor({ saved, workspace, context, program, watchers, restored, prompt = null }: PaneOptions) {
    super()
    this.setMaxListeners(0)
    this.id = saved.id
    this.workspace = workspace
    this.host = context.run.hosts.get(workspace.hostId)
    this.#saved = saved
    this.#context = context
    this.#prompt = prompt
    this.#isFirstStart = !restored
    this.#state = restored ? 'restoring' : 'dormant'
    const link: PaneLink = {
      host: this.host,
      changed: () => void this.emit('change'),
      now: () => ({ process: this.process, screen: this.screen, status: this.status.signalled, cwd: this.#saved.cwd }),
      tell: (event) => this.status.receive(event, this.process),
      ask: (question) => this.status.setQuestion(question),
      enter: (line) => enterInShell(this, line),
      deliver: (prompt, signal) => deliverPrompt(this, async () => prompt, signal),
    }
    this.program = program(link)
    this.watchers = [this.program, ...(watchers?.(link) ?? [])]
    this.unseen = saved.status?.unseen ?? false
    this.status = new PaneStatus(this.program, this.watchers, saved.status)
      .on('attention', () => this.emit('attention'))
      .on('change', () => {
        this.unseen &&= this.status.current.state === 'needs-you' || Boolean(this.status.saved?.state)
        this.emit('change')
      })
    const past = restored?.screen ? markedAsPast(restored.screen, PANE_WORDS.past) : null
    this.screen = new Screen(context.screens, saved.size, past)
      .on('backlog', (isFull) => this.#process?.pty.throttle(isFull))
      .on('reply', (text) =>
        this.#logErrors(() => (this.#process ? this.#process.pty.reply(text) : this.#held.add(text))),
      )
      .on('signal', (signal) => this.#logErrors(() => this.status.receive(signal, this.#process)))
    this.#questions = new QuestionWatch(this, (error) => context.run.log("Could not read a pane's screen", error))
  }

  get state(): LifeState {
    return this.#state
  }

  get process(): PaneProcess | null {
    return this.#state === 'running' ? this.#process : null
  }

  /** Its program runs, or is about to with nothing to wait for. */
  get isLive(): boolean {
    return this.#state === 'running' || (this.#state === 'starting' && !this.#card)
  }

  /** The first prompt is kept only in memory until a start that was given it has ended. */
  get hasFirstPrompt(): boolean {
    return Boolean(this.#prompt)
  }

  get saved(): SavedPane {
    const remembering = this.watchers.filter(({ remembered }) => remembered)
    const guest = (remembering.find((watcher) => watcher.guest) ?? remembering[0])?.remembered
    const status = this.status.saved ? { ...this.status.saved, unseen: this.unseen } : undefined
    const { resume = null, inherited = this.#saved.inherited } = this.program
    return { ...this.#saved, resume, inherited, guest, status }
  }

  get view(): PaneView {
    return viewOf(this, this.#card)
  }

  /** Starts a restored pane, unless its program may not be safe to repeat. */
  swept(): void {
    if (this.#transition('swept') && this.program.startsWhenRestored) this.#start()
  }

  /** Starts the program, after ending any that runs, and after `pause` if there is one. */
  start(pause?: Pause): void {
    if (this.#state !== 'restoring') this.status.forgetRestored()
    this.#start(pause)
  }

  #start(pause?: Pause): void {
    if (isView(this.#saved.spec) || !this.#transition('start')) return
    const [previous, abort] = [this.#endAttempt(), new AbortController()]
    const over = previous
      .then(() => this.#runUntilEnded(abort.signal, pause))
      .catch((error) => this.#fail(error, abort.signal))
    this.#attempt = { abort, over }
  }

  /** Ends the program, or the wait for it, and frees the screen. Resolves once the process has been joined. */
  async close(): Promise<void> {
    this.#transition('close')
    await this.#endAttempt()
    this.screen.dispose()
  }

  rename(name: string): void {
    this.#update({ name: name || null })
  }

  resize(size: Size): void {
    if (size.cols === this.#saved.size.cols && size.rows === this.#saved.size.rows) return
    this.screen.resize(size)
    this.#process?.pty.resize(size)
    this.#update({ size })
  }

  /** Erases the scrollback, and the screen too unless a program other than the shell is running. */
  clear(): void {
    this.screen.clear(this.process?.shellHasTerminal ?? true)
  }

  /** `typed` tells text and Enter from arrow keys and reports, which say nothing of the agent's status. */
  write(data: string | Buffer, typed: boolean): void {
    const { process } = this
    const isAboutToRun = this.#state === 'starting' || (this.#state === 'restoring' && this.program.startsWhenRestored)
    // Behind a card that may stay for minutes, a stray key would reach the agent unseen.
    if (isAboutToRun && !this.#card && typeof data === 'string') this.#held.add(data)
    if (!process) return
    // An agent that is killed cannot withdraw its status. A line for the shell itself shows that it has gone.
    const isForShell = data === '\r' && process.shellHasTerminal
    process.write(data)
    if (this.status.noteKey(String(data))) this.#questions.noteKey(process.isShell && /[\r\n]/.test(String(data)))
    if (!typed) return
    if (data === '\r' && process.isShell) for (const watcher of this.watchers) watcher.onShellLine?.(process)
    this.status.update({ type: isForShell ? 'gone' : 'typed' })
  }

  async act(action: PaneAction): Promise<void> {
    for (const watcher of this.watchers) await watcher.act?.(action)
    if (action.type === 'start-anew' && this.#state === 'ended') this.start()
  }

  /** Notes the folder that a shell is in, so that it is restored there. */
  async noteWorkingFolder(): Promise<void> {
    const cwd = this.process?.isShell && (await workingFolderOf(this.host, this.process.child.record.leader.pid))
    if (cwd && cwd !== this.#saved.cwd) this.#update({ cwd })
  }

  async #endAttempt(): Promise<void> {
    const { abort, over } = this.#attempt
    abort.abort()
    this.#questions.stop()
    for (const watcher of this.watchers) watcher.onStop?.()
    await this.#process?.stop()
    await over
  }

  async #runUntilEnded(signal: AbortSignal, pause?: Pause): Promise<void> {
    if (pause && !signal.aborted) {
      this.status.reset()
      this.#held.take()
      this.#transition('start', pause.card)
      await pause.until(signal)
      if (!signal.aborted) this.#transition('start')
    }
    while (!signal.aborted) {
      const card = await this.#runOnce(signal)
      if (signal.aborted || !card) return
      if (card !== 'again') {
        this.#end(card)
        if (!(await this.program.untilWorthRetrying?.(card, signal)) || signal.aborted) return
      }
      this.#transition('start')
    }
  }

  /** Runs the program from its preparation to its end. Null if the process is no longer the pane's. */
  async #runOnce(signal: AbortSignal): Promise<Card | 'again' | null> {
    this.status.reset()
    const show = (card: Card | null): void => {
      if (!signal.aborted) this.#card = card
      if (this.#card) this.#held.take()
      this.emit('change')
    }
    const finish = async (outcome: Outcome): Promise<Card | 'again' | null> =>
      (await this.program.finish?.(outcome, show)) ?? null
    const addedLines = this.program.finish ? this.screen.mark() : async () => []
    let process: PaneProcess
    try {
      const earlier = { isFirstStart: this.#isFirstStart, inherited: this.saved.inherited }
      process = await launchInPane(this, this.#context, { ...earlier, prompt: this.#prompt, signal, show })
    } catch (error) {
      if (signal.aborted) return finish({ kind: 'stopped' })
      const card = await finish({ kind: 'not-started', error })
      if (!card) this.#context.run.log('Could not start a pane', error)
      return card ?? { kind: 'not-started', cause: messageOf(error) }
    }

    this.#process = process
    // Each of these may have changed while the child was being put on record.
    process.pty.resize(this.#saved.size)
    process.pty.throttle(this.screen.isBacklogged)
    if (signal.aborted) void process.stop()
    else if (this.#transition('launched')) process.write(this.#held.take())

    const exit = await process.ended
    if (!signal.aborted) this.#transition('exited')
    if (exit) this.screen.endReports()
    await this.screen.settled()
    this.#process = null
    this.#questions.stop()
    const { lastOutput, ageMs, timedOut } = process
    const lines = await addedLines()
    const card = await finish(
      exit && !signal.aborted ? { kind: 'exited', exit, lastOutput, lines, ageMs } : { kind: 'stopped' },
    )
    // A start that failed has not used the prompt.
    if (!card) [this.#prompt, this.#isFirstStart] = [null, false]
    return card ?? (exit && { kind: 'exited', exit, timedOut })
  }

  #end(card: Card): void {
    this.#held.take()
    if (this.#saved.spec.kind === 'shell') this.status.update({ type: 'gone' })
    else this.status.update({ type: 'exited', failed: card.kind !== 'exited' || card.exit.code !== 0 })
    this.#transition('explained', card)
  }

  /** Runs a step that nobody waits for. An error in it is logged, and costs no more than that step. */
  #logErrors(step: () => void): void {
    try {
      step()
    } catch (error) {
      this.#context.run.log('Could not pass on what a pane printed', error)
    }
  }

  /** Fails this pane alone, after an error that nothing expected. */
  #fail(error: unknown, signal: AbortSignal): void {
    if (signal.aborted && error instanceof Error && error.name === 'AbortError') return
    this.#context.run.log('A pane failed', error)
    if (signal.aborted) return
    this.#held.take()
    this.status.fail()
    this.#transition('explained', { kind: 'broken', cause: messageOf(error) })
  }

  /** False if the table ignores the event. */
  #transition(event: LifeEvent, card: Card | null = null): boolean {
    const state = nextState(this.#state, event)
    if (state === null) return false
    this.#state = state
    this.#card = card
    this.emit('change')
    return true
  }

  #update(change: Partial<SavedPane>): void {
    this.#saved = { ...this.#saved, ...change }
    this.emit('change')
  }
}
