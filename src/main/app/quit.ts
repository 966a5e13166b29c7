import { EventEmitter } from 'node:events'
import type { QuitState } from '../../shared/app-state.ts'
import type { Input } from '../../shared/calls/contract.ts'
import type { WorkAtStake } from '../../shared/panes.ts'
import type { Recovery } from '../codex/recovery/recovery.ts'
import type { Supervisor } from '../codex/recovery/supervisor.ts'
import { randomId } from '../process/identity.ts'
import type { LeftoverWatch } from '../process/leftover-watch.ts'
import { stopLeftovers } from '../process/leftovers.ts'
import type { Run } from '../process/run.ts'
import type { Shutdown } from '../process/shutdown.ts'
import type { Tasks } from '../tasks/tasks.ts'
import type { Workbench } from '../workspaces/layout/workbench.ts'
import { isAgreedTo, workAtStake } from './work-at-stake.ts'

/** A page that has not shown the question by now is hung or gone. */
const SHOW_MS = 3000

type QuitServices = { run: Run; recovery: Recovery; leftovers: LeftoverWatch; workbench: Workbench; tasks: Tasks }

/** The questions before an interactive quit. A signal or a log-out skips them. Emits `unshown` if the page cannot ask. */
export class Quit extends EventEmitter<{
  change: []
  asked: []
  unshown: [question: Extract<QuitState, { questionId: string }>]
}> {
  state: QuitState = { kind: 'no' }
  readonly #services: QuitServices
  readonly #shutdown: Shutdown
  #showTimer: NodeJS.Timeout | undefined
  #stopDetached = false
  /** The indexes that "Finish indexing, then quit" waits for. */
  #awaited: Supervisor[] = []

  constructor(services: QuitServices, shutdown: Shutdown) {
    super()
    this.#services = services
    this.#shutdown = shutdown
    services.recovery.on('change', () => {
      // Indexing also ends when Codex dies, and then the index is not finished.
      const isFinished = !this.#isIndexing && this.#awaited.every(({ isOpen }) => isOpen)
      if (this.state.kind === 'finishing-index' && isFinished) void this.#quitAsAgreed()
    })
    shutdown.add('stop-starting', 'tell the window', () => this.#set({ kind: 'quitting' }))
    shutdown.add('stop-children', 'stop detached processes', () => this.#stopDetached && this.#stopAllDetached())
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

  shown(questionId: string): void {
    if ('questionId' in this.state && this.state.questionId === questionId) clearTimeout(this.#showTimer)
  }

  /** An answer to an earlier question is ignored, as what it agreed to may have changed. */
  async answer({ questionId, choice, stopDetached }: Input<'quit.answer'>): Promise<void> {
    const { state } = this
    if (!('questionId' in state) || state.questionId !== questionId) return
    clearTimeout(this.#showTimer)
    this.#awaited = this.#services.recovery.supervisors.filter(({ isIndexing }) => isIndexing)
    this.#stopDetached = stopDetached && choice !== 'cancel'
    if (choice === 'cancel') this.#set({ kind: 'no' })
    else if (choice === 'after-index' && this.#isIndexing) this.#set({ ...state, kind: 'finishing-index' })
    else await this.#quitAsAgreed()
  }

  #ask(atStake: WorkAtStake[]): void {
    clearTimeout(this.#showTimer)
    if (this.#shutdown.begun) return
    const question = { kind: 'asking', questionId: randomId(), atStake } as const
    this.#showTimer = setTimeout(() => this.emit('unshown', question), SHOW_MS).unref()
    this.#set(question)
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

  get #isIndexing(): boolean {
    return this.#services.recovery.supervisors.some(({ isIndexing }) => isIndexing)
  }

  #set(state: QuitState): void {
    if (this.state.kind !== 'quitting') this.state = state
    this.emit('change')
  }

  #stopAllDetached(): Promise<unknown> {
    const { run, leftovers } = this.#services
    const childIds = new Set(leftovers.current.filter(({ kind }) => kind === 'detached').map(({ childId }) => childId))
    return Promise.all([...childIds].map((childId) => stopLeftovers(run.children, childId, null)))
  }
}
