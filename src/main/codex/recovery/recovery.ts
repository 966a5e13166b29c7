import { EventEmitter, once } from 'node:events'
import type { Run } from '../../process/run.ts'
import type { Shutdown } from '../../process/shutdown.ts'
import { type Builds, type Home, type HomeRequest, locateHome } from '../home/home.ts'
import type { IndexReaders } from '../index/index-readers.ts'
import type { SupervisorOptions } from './claimant.ts'
import { Supervisor, type SupervisorEvents } from './supervisor.ts'

export interface RecoveryOptions extends SupervisorOptions {
  readers: IndexReaders
  builds: Builds
}

/** The supervisors of one run: one for each index, however many homes and panes lead to it. */
export class Recovery extends EventEmitter<SupervisorEvents> {
  readonly run: Run
  readonly builds: Builds
  readonly findCodex: SupervisorOptions['findCodex']
  readonly supervisors: Supervisor[] = []
  readonly #options: RecoveryOptions
  readonly #opening = new Map<string, Promise<Supervisor>>()
  #halted = false

  constructor(options: RecoveryOptions) {
    super()
    this.run = options.run
    this.builds = options.builds
    this.findCodex = options.findCodex
    this.#options = options
  }

  locate(request: HomeRequest): Promise<Home> {
    return locateHome(request, { reader: this.#options.readers.on(request.host), builds: this.builds })
  }

  /** Reads only. Nothing is supervised until the supervisor is told to `want`. */
  async supervisorOf(home: Home): Promise<Supervisor> {
    const opening = this.#opening.get(home.key) ?? this.#open(home)
    this.#opening.set(home.key, opening)
    const supervisor = await opening.catch((error: unknown) => {
      this.#opening.delete(home.key)
      throw error
    })
    await supervisor.offerHome(home)
    return supervisor
  }

  /** Ends a supervisor that is at rest, unless a start is waiting on it. */
  dispose(supervisor: Supervisor): void {
    // The first listener is this object's own.
    if (supervisor.listenerCount('change') > 1 || !this.supervisors.includes(supervisor)) return
    supervisor.halt()
    this.supervisors.splice(this.supervisors.indexOf(supervisor), 1)
    this.#opening.delete(supervisor.home.key)
    this.emit('change')
  }

  /** Takes no further decision, in any supervisor. */
  halt(): void {
    this.#halted = true
    for (const supervisor of this.supervisors) supervisor.halt()
  }

  /** Lets go of every index's lock, then calls `stop`, and carries on when that returns. */
  async whileSuspended(stop: () => void): Promise<void> {
    const resumed = new EventEmitter()
    const resumption = once(resumed, 'resumed')
    try {
      await Promise.all(this.supervisors.map((supervisor) => supervisor.suspendUntil(resumption)))
      stop()
    } finally {
      resumed.emit('resumed')
    }
  }

  /** Call once the children have been stopped. */
  async release(): Promise<void> {
    this.halt()
    const releases = this.supervisors.map((supervisor) => supervisor.releaseLock())
    await Promise.allSettled(releases)
    await this.#options.readers.close()
    await Promise.all(this.supervisors.map((supervisor) => supervisor.joinClaimant()))
    await Promise.all(releases)
  }

  endWith(shutdown: Shutdown): void {
    shutdown.add('stop-starting', 'halt the supervisors', () => this.halt())
    shutdown.add('release', 'release the locks', () => this.release())
  }

  async #open(home: Home): Promise<Supervisor> {
    const supervisor = await Supervisor.open(home, this.#options)
    if (this.#halted) supervisor.halt()
    supervisor
      .on('change', () => this.emit('change'))
      .on('backup', (path) => this.emit('backup', path))
      .on('recovered', (recovered) => this.emit('recovered', recovered))
      .on('timeline', (line) => this.emit('timeline', line))
    this.supervisors.push(supervisor)
    return supervisor
  }
}
