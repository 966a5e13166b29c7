import { EventEmitter, once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Finding } from '../../../../shared/codex/findings.ts'
import type { CheckView, FindingName } from '../../../../shared/codex/homes.ts'
import { ShuttingDownError } from '../../../process/children.ts'
import type { Shutdown } from '../../../process/shutdown.ts'
import type { Home } from '../../home/home.ts'
import { HomeCheck, type HomeCheckOptions } from './home-check.ts'

/** With its Codex stopped, a repair ends in moments. One that reads a dead mount must not hold up the quit. */
const RELEASE_MS = 2000

/** The checks of one run: one for each index, however many homes and panes lead to it. */
export class HomeChecks extends EventEmitter<{ change: [] }> {
  readonly #options: HomeCheckOptions
  readonly #checks = new Map<string, HomeCheck>()
  readonly #ending = new AbortController()

  constructor(options: Omit<HomeCheckOptions, 'signal' | 'changed'>) {
    super()
    this.setMaxListeners(0)
    this.#options = { ...options, signal: this.#ending.signal, changed: () => void this.emit('change') }
  }

  get views(): CheckView[] {
    return [...this.#checks.values()].map(({ view }) => view)
  }

  /** Checks nothing until it is told to. */
  of(home: Home): HomeCheck {
    const check = this.#checks.get(home.key) ?? new HomeCheck(home, this.#options)
    this.#checks.set(home.key, check)
    check.home = home
    return check
  }

  /** Null if the finding has gone. */
  find({ key, findingId }: FindingName): { check: HomeCheck; finding: Finding } | null {
    const check = this.#checks.get(key)
    const finding = check?.view.findings?.find(({ id }) => id === findingId)
    return check && finding ? { check, finding } : null
  }

  async untilGone(name: FindingName, signal: AbortSignal): Promise<void> {
    while (this.find(name)) await once(this, 'change', { signal })
  }

  dispose(key: string): void {
    this.#checks.get(key)?.dispose()
    this.#checks.delete(key)
    this.emit('change')
  }

  endWith(shutdown: Shutdown): void {
    shutdown.add('stop-starting', 'stop checking the homes', () => this.#ending.abort(new ShuttingDownError()))
    shutdown.add('release', 'release the locks of the homes', () => {
      const syncs = [...this.#checks.values()].flatMap(({ labelSync }) => labelSync ?? [])
      return Promise.race([Promise.all(syncs), sleep(RELEASE_MS, null, { ref: false })])
    })
  }
}
