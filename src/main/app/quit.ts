import { EventEmitter } from 'node:events'
import type { QuitState } from '../../shared/app-state.ts'
import type { Input } from '../../shared/calls/contract.ts'
import { randomId } from '../process/identity.ts'
import { stopLeftovers } from '../process/leftovers.ts'
import type { Shutdown } from '../process/shutdown.ts'
import type { Supervisor } from '../recovery/supervisor.ts'
import type { Services } from './services.ts'

/** A page that has not shown the question by now is hung or gone, and quitting does not need it. */
const SHOW_MS = 3000

type QuitServices = Pick<Services, 'run' | 'recovery' | 'leftovers' | 'workbench'>

/** The questions before an interactive quit. A signal or a log-out skips them. */
export class Quit extends EventEmitter<{ change: [] }> {
  state: QuitState = { kind: 'no' }
  readonly #services: QuitServices
  readonly #shutdown: Shutdown
  #unshown: NodeJS.Timeout | undefined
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
      if (this.state.kind === 'finishing-index' && isFinished) this.#now()
    })
    shutdown.add('stop-starting', 'tell the window', () => this.#set({ kind: 'quitting' }))
    shutdown.add('stop-children', 'stop detached processes', () => this.#stopDetached && this.#stopAllDetached())
  }

  /** Asks first, if quitting would cost the user something. */
  async request(): Promise<void> {
    const { leftovers, workbench } = this.#services
    if (this.#shutdown.begun) return
    await leftovers.look()
    const busy = workbench.panes.some(({ view }) => view.agent.state === 'working')
    if (!busy && !this.#isIndexing && !leftovers.current.some(({ kind }) => kind === 'detached')) return this.#now()
    clearTimeout(this.#unshown)
    this.#unshown = setTimeout(() => this.#now(), SHOW_MS)
    this.#set({ kind: 'asking', questionId: randomId() })
  }

  shown(questionId: string): void {
    if (this.#isCurrent(questionId)) clearTimeout(this.#unshown)
  }

  /** An answer to an earlier question is ignored, as what it agreed to may have changed. */
  answer({ questionId, choice, stopDetached }: Input<'quit.answer'>): void {
    if (!this.#isCurrent(questionId)) return
    clearTimeout(this.#unshown)
    this.#awaited = this.#services.recovery.supervisors.filter(({ isIndexing }) => isIndexing)
    this.#stopDetached = stopDetached && choice !== 'cancel'
    if (choice === 'cancel') this.#set({ kind: 'no' })
    else if (choice === 'after-index' && this.#isIndexing) this.#set({ kind: 'finishing-index', questionId })
    else this.#now()
  }

  get #isIndexing(): boolean {
    return this.#services.recovery.supervisors.some(({ isIndexing }) => isIndexing)
  }

  #isCurrent(questionId: string): boolean {
    return 'questionId' in this.state && this.state.questionId === questionId
  }

  #now(): void {
    void this.#shutdown.end(0)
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
