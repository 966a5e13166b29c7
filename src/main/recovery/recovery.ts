import { type CodexSearch, findCodex } from '../codex/executable.ts'
import { type Home, type HomeRequest, locateHome } from '../codex/home.ts'
import type { IndexReaders } from '../codex/index-readers.ts'
import type { Run } from '../process/run.ts'
import type { Shutdown } from '../process/shutdown.ts'
import { Supervisor } from './supervisor.ts'
import type { Timing } from './supervisor-machine.ts'

export interface RecoveryOptions {
  run: Run
  readers: IndexReaders
  /** Asked at each start, as the setting can change. */
  codexSearch(): CodexSearch
  timing?: Timing
}

/** The supervisors of one run: one for each index, however many homes and panes lead to it. */
export class Recovery {
  readonly run: Run
  readonly #options: RecoveryOptions
  readonly #supervisors = new Map<string, Promise<Supervisor>>()

  constructor(options: RecoveryOptions) {
    this.run = options.run
    this.#options = options
  }

  locate(request: HomeRequest): Promise<Home> {
    return locateHome(request, this.#options.readers.on(request.host))
  }

  findCodex({ host, env }: Pick<Home, 'host' | 'env'>): Promise<string> {
    return findCodex(host, env, this.#options.codexSearch())
  }

  /** Reads only. Nothing is supervised until the supervisor is told to `want`. */
  async supervisorOf(home: Home): Promise<Supervisor> {
    const { run, timing } = this.#options
    const opening =
      this.#supervisors.get(home.key) ?? Supervisor.open(home, { run, timing, findCodex: (at) => this.findCodex(at) })
    this.#supervisors.set(home.key, opening)
    const supervisor = await opening
    supervisor.home = home
    return supervisor
  }

  supervisors(): Promise<Supervisor[]> {
    return Promise.all(this.#supervisors.values())
  }

  async halt(): Promise<void> {
    for (const supervisor of await this.supervisors()) supervisor.halt()
  }

  /** Call once the children have been stopped. */
  async release(): Promise<void> {
    await this.halt()
    const releases = (await this.supervisors()).map((supervisor) => supervisor.releaseLock())
    await Promise.allSettled(releases)
    await this.#options.readers.close()
    await Promise.all(releases)
  }

  endWith(shutdown: Shutdown): void {
    shutdown.add('stop-starting', 'halt the supervisors', () => this.halt())
    shutdown.add('release', 'release the locks', () => this.release())
  }
}
