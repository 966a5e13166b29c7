import { EventEmitter } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import type { Input } from '../../shared/calls/contract.ts'
import type { Leftover } from '../../shared/processes.ts'
import {
  awaitedByDefault,
  type AwaitedWork,
  type QuitQuestion,
  type QuitState,
  type WorkWithOutlook,
} from '../../shared/quit.ts'
import { QUIT_WORDS } from '../../shared/words/quit.ts'
import type { Recovery } from '../codex/recovery/recovery.ts'
import type { Supervisor } from '../codex/recovery/supervisor.ts'
import { randomId } from '../process/identity.ts'
import type { LeftoverWatch } from '../process/leftover-watch.ts'
import { stopLeftovers } from '../process/leftovers.ts'
import type { Run } from '../process/run.ts'
import type { Shutdown } from '../process/shutdown.ts'
import { WorkToFinish } from './quit-when-done.ts'
import { isAgreedTo, workAtStake, type WorkServices } from './work-at-stake.ts'

/** A page that has not shown the question by now is hung, gone or very slow. */
const SHOW_MS = 3000

/** The time between looks at what "Quit when done" waits for. Nothing signals the end of a shell's job. */
const LOOK_MS = 1000

/** "Quit when done" does not take the window from a user who has touched it this recently. */
const LEFT_ALONE_MS = 60_000

const INDEX_WORK = { subject: 'index', paneId: null, name: 'Codex', workspaceName: 'its home' }

type QuitServices = WorkServices & { run: Run; recovery: Recovery; leftovers: LeftoverWatch }

/**
 * The questions before an interactive quit, and the waits that follow them. A signal or a log-out skips both. Emits
 * `unshown` if the page cannot ask, `leaving` when the window is to go, and `held-up` when only the user can end a wait.
 */
export class Quit extends EventEmitter<{
  change: []
  asked: []
  /** `withdrawn` aborts once the page has shown the question after all, or the question is over. */
  unshown: [question: QuitQuestion, withdrawn: AbortSignal]
  leaving: []
  'held-up': []
}> {
  state: QuitState = { kind: 'no' }
  readonly #services: QuitServices
  readonly #shutdown: Shutdown
  #unshown = new AbortController()
  /** The detached processes that the user was shown, and chose to stop. */
  #toStop: Leftover[] = []
  /** The indexes that were being built when the user chose to wait. */
  #indexes: Supervisor[] = []
  #askedAt = 0
  #userPresentAt = -Infinity

  constructor(services: QuitServices, shutdown: Shutdown) {
    super()
    this.#services = services
    this.#shutdown = shutdown
    services.recovery.on('change', () => {
      if (this.state.kind === 'finishing-index' && this.#areIndexesFinished) void this.#quitAsAgreed()
    })
    shutdown.add('stop-starting', 'tell the window', () => this.#set({ kind: 'quitting' }))
    shutdown.add('stop-children', 'stop detached processes', () => this.#stopDetached())
  }

  /** Asks first, if quitting would cost the user something. */
  async request(): Promise<void> {
    const { leftovers } = this.#services
    if (this.#shutdown.begun) return
    await leftovers.refresh()
    const atStake = await workAtStake(this.#services, { kind: 'app' })
    const hasDetached = leftovers.current.some(({ kind }) => kind === 'detached')
    if (atStake.length > 0 || this.#isIndexing || hasDetached) this.#ask(atStake)
    else void this.#shutdown.end(0)
  }

  /** The user closes the window. That asks as Quit does, unless they have already chosen to quit when done. */
  async closeWindow(): Promise<void> {
    if (this.state.kind === 'finishing-work') this.#leave(this.state)
    else await this.request()
  }

  noteUserPresent(): void {
    this.#userPresentAt = Date.now()
  }

  shown(questionId: string): void {
    if ('questionId' in this.state && this.state.questionId === questionId) this.#unshown.abort()
  }

  /** An answer to an earlier question is ignored, as what it agreed to may have changed. */
  async answer({ questionId, choice, stopDetached, awaited }: Input<'quit.answer'>): Promise<void> {
    const { state } = this
    if (!('questionId' in state) || state.questionId !== questionId) return
    // A second click must not change a wait that has begun.
    if (state.kind === 'finishing-work') return choice === 'cancel' ? this.#set({ kind: 'no' }) : undefined
    this.#indexes = this.#services.recovery.supervisors.filter(({ isIndexing }) => isIndexing)
    this.#toStop = stopDetached ? this.#services.leftovers.current.filter(({ kind }) => kind === 'detached') : []
    if (choice === 'cancel') this.#set({ kind: 'no' })
    else if (choice === 'keep-running') this.#leave({ kind: 'no' })
    else if (choice === 'when-done') this.#beginWait(state, awaited ?? awaitedByDefault(state.atStake))
    else if (choice === 'after-index' && this.#isIndexing) this.#set({ ...state, kind: 'finishing-index' })
    else await this.#quitAsAgreed()
  }

  #ask(atStake: WorkWithOutlook[]): void {
    if (this.#shutdown.begun) return
    this.#askedAt = Date.now()
    const question = { kind: 'asking', questionId: randomId(), atStake } as const
    this.#set(question)
    const { signal } = (this.#unshown = new AbortController())
    setTimeout(() => signal.aborted || this.emit('unshown', question, signal), SHOW_MS).unref()
    this.emit('asked')
  }

  /** Quits, unless work has begun that the question did not name. Then it asks again. */
  async #quitAsAgreed(): Promise<void> {
    const { state } = this
    const atStake = await workAtStake(this.#services, { kind: 'app' })
    if (state !== this.state || !('atStake' in state)) return
    const agreed = state.atStake.map(({ id }) => id)
    if (isAgreedTo(atStake, agreed)) void this.#shutdown.end(0)
    else this.#ask(atStake)
  }

  #leave(state: QuitState): void {
    this.#set(state)
    this.#userPresentAt = -Infinity
    this.emit('leaving')
  }

  #beginWait({ questionId, atStake }: QuitQuestion, awaitedIds: string[]): void {
    const work = new WorkToFinish(this.#services, atStake, awaitedIds, this.#askedAt)
    this.#leave({ kind: 'finishing-work', questionId, awaited: work.remaining(atStake), quitsAt: null })
    this.#quitWhenDone(questionId, work).catch((error: unknown) => {
      this.#services.run.log('Could not wait for the work to finish', error)
      this.#ask(atStake)
    })
  }

  /** Acts only on what two looks in a row have found, since one turn may lead straight to the next. */
  async #quitWhenDone(questionId: string, work: WorkToFinish): Promise<void> {
    for (let [wasDone, heldUpLooks] = [false, 0]; ; await sleep(LOOK_MS, null, { ref: false })) {
      const atStake = this.state.kind === 'finishing-work' ? await workAtStake(this.#services, { kind: 'app' }) : []
      const { state } = this
      if (state.kind !== 'finishing-work' || state.questionId !== questionId) return
      const awaited: AwaitedWork[] = work.remaining(atStake)
      if (!this.#areIndexesFinished) {
        const needsUser = !this.#isIndexing && this.#indexes.some(({ status }) => status.failure !== null)
        awaited.push({ ...INDEX_WORK, cost: QUIT_WORDS.waitingForIndex, needsUser })
      }
      const [isDone, aloneAt] = [awaited.length === 0, this.#userPresentAt + LEFT_ALONE_MS]
      const quitsAt = isDone && aloneAt > Date.now() ? aloneAt : null
      if (isDone && wasDone && quitsAt === null) return void this.#shutdown.end(0)
      const next = { ...state, awaited, quitsAt }
      if (!isDeepStrictEqual(next, state)) this.#set(next)
      wasDone = isDone
      heldUpLooks = !isDone && awaited.every(({ needsUser }) => needsUser) ? heldUpLooks + 1 : 0
      if (heldUpLooks === 2) this.emit('held-up')
    }
  }

  /** Indexing also ends when Codex dies, and then the index is not finished. */
  get #areIndexesFinished(): boolean {
    return !this.#isIndexing && this.#indexes.every(({ isOpen }) => isOpen)
  }

  get #isIndexing(): boolean {
    return this.#services.recovery.supervisors.some(({ isIndexing }) => isIndexing)
  }

  #set(state: QuitState): void {
    this.#unshown.abort()
    if (this.state.kind !== 'quitting') this.state = state
    // A signal or a log-out that comes later has no such consent.
    if (state.kind === 'no') this.#toStop = []
    this.emit('change')
  }

  #stopDetached(): Promise<unknown> {
    const { children } = this.#services.run
    const pidsOf = (childId: string): number[] =>
      this.#toStop.flatMap((one) => (one.childId === childId && one.pid ? [one.pid, ...(one.otherPids ?? [])] : []))
    const childIds = new Set(this.#toStop.map(({ childId }) => childId))
    return Promise.all([...childIds].map((childId) => stopLeftovers(children, childId, pidsOf(childId))))
  }
}
