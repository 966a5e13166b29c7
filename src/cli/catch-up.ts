import type { Home } from '../main/codex/home/home.ts'
import type { Recovery } from '../main/codex/recovery/recovery.ts'
import { surveyHome } from '../main/codex/doctor/survey/history-survey.ts'
import type { Supervisor } from '../main/codex/recovery/supervisor.ts'
import { logToStderr } from './context.ts'
import { makeWhole, restoreLabels } from './mending.ts'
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

  /** Does nothing unless the index has just been built or rebuilt, so a healthy start is not slowed. */
  async beforeCodex(): Promise<void> {
    this.#reportBackups()
    if (this.#hasRecovered) await this.#catchUp()
  }

  /**
   * Brings the copy of names and pins up to date, and puts back what is lost. Codex may have rebuilt a database by
   * itself, and the user may have named or pinned something.
   */
  async afterCodex(): Promise<void> {
    await this.#supervisor.refresh()
    this.#reportBackups()
    if (this.#supervisor.isOpen) await this.#catchUp()
  }

  #reportBackups(): void {
    for (const warning of unreportedBackups(this.#supervisor)) logToStderr(warning)
  }

  async #catchUp(): Promise<void> {
    const [recovery, supervisor, home] = [this.#recovery, this.#supervisor, this.#home]
    const hasRecovered = this.#hasRecovered
    this.#hasRecovered = false
    try {
      // A repair checks the whole home first, which is not worth the wait when every file has its row.
      if (hasRecovered && (await surveyHome(recovery, home)).missing.length > 0) {
        await makeWhole(recovery, home, supervisor)
      } else {
        await restoreLabels(recovery, home, supervisor)
      }
    } catch (error) {
      logToStderr('Could not check that the index has all your conversations, or keep a copy of their names', error)
    }
  }
}
