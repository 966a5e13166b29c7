import { wordsOf } from '../shared/words/labels.ts'
import type { Home } from '../main/codex/home.ts'
import { syncLabels } from '../main/recovery/labels/sync-labels.ts'
import type { Recovery } from '../main/recovery/recovery.ts'
import type { Supervisor } from '../main/recovery/supervisor.ts'
import { logToStderr } from './context.ts'
import { unreportedBackups } from './progress-display.ts'

/** Makes an index whole for `tender codex`. A failure is reported, and does not keep Codex from starting. */
export class CatchUp {
  readonly #recovery: Recovery
  readonly #supervisor: Supervisor
  readonly #home: Home
  #hasRecovered = false

  constructor(recovery: Recovery, supervisor: Supervisor, home: Home) {
    this.#recovery = recovery
    this.#supervisor = supervisor
    this.#home = home
    supervisor.on('recovered', () => (this.#hasRecovered = true))
  }

  /** Does nothing unless the index has been built or rebuilt since the last call, so a healthy start is not slowed. */
  async beforeCodex(signal: AbortSignal): Promise<void> {
    if (await this.#mend(signal)) await this.#syncLabels(signal)
  }

  /** Codex may have rebuilt a database by itself, and the user may have named or pinned something. */
  async afterCodex(signal: AbortSignal): Promise<void> {
    await this.#mend(signal)
    if (this.#supervisor.isOpen) await this.#syncLabels(signal)
  }

  async #mend(_signal: AbortSignal): Promise<boolean> {
    for (const warning of unreportedBackups(this.#supervisor)) logToStderr(warning)
    if (!this.#hasRecovered) return false
    this.#hasRecovered = false
    return true
  }

  async #syncLabels(signal: AbortSignal): Promise<void> {
    try {
      const report = await syncLabels(this.#recovery, this.#home, signal)
      if (report) logToStderr(wordsOf(report))
    } catch (error) {
      signal.throwIfAborted()
      logToStderr('Could not keep your names, pins and goals safe from a rebuild', error)
    }
  }
}
