import { codexBanner } from '../../../shared/codex/panes.ts'
import type { Hint } from '../../../shared/codex/start-failures.ts'
import type { Banner, PaneAction } from '../../../shared/panes.ts'
import { untilPathsChange } from '../../codex/index/path-changes.ts'
import type { PaneProcess } from '../../panes/pane-process.ts'
import type { Watcher } from '../../panes/program.ts'
import type { CodexServices } from './codex-services.ts'
import { type Diagnosis, diagnose, type HintSource } from './diagnosis.ts'
import { codexActionIn } from './pane-actions.ts'
import { CODEX_PROMPT_BOX } from './prompt-box.ts'
import { waitingCodexIn } from './typed-codex.ts'

/** Checks the failure texts of Codex's that any pane prints, and shows a banner for one that is true. */
export class PaneDiagnosis implements Watcher {
  readonly promptBox = CODEX_PROMPT_BOX
  readonly #source: HintSource
  readonly #services: CodexServices
  readonly #changed: () => void
  #diagnosis: Diagnosis | null = null
  /** Hints are checked one at a time and only the latest waits, so a pane that prints thousands costs little. */
  #next: Hint | null = null
  #checking = false
  #generation = 0
  #looking = new AbortController()
  #watching = new AbortController()

  constructor(source: HintSource, services: CodexServices, changed: () => void) {
    this.#source = source
    this.#services = services
    this.#changed = changed
  }

  get banners(): Banner[] {
    const diagnosis = this.#diagnosis
    if (diagnosis?.kind !== 'index') return diagnosis ? [codexBanner(diagnosis)] : []
    const { supervisor, ...rest } = diagnosis
    return [codexBanner({ ...rest, index: supervisor.status })]
  }

  async act(given: PaneAction): Promise<void> {
    const action = codexActionIn(given)
    if (action?.type === 'hint') await this.#consider(action.hint)
    else if (action?.type === 'dismiss-diagnosis') this.onStop()
  }

  async #consider(hint: Hint): Promise<void> {
    this.#next = hint
    if (this.#checking) return
    this.#checking = true
    const { homes, recovery } = this.#services
    for (let next: Hint | null = hint; next; next = this.#next) {
      this.#next = null
      const generation = this.#generation
      const diagnosis = await diagnose(next, this.#source, homes, recovery).catch((error: unknown) => {
        recovery.run.log('Could not check what a pane printed', error)
      })
      if (diagnosis && generation === this.#generation) this.#show(diagnosis, next)
    }
    this.#checking = false
  }

  /** Looks whether the line has started a Codex that now waits. */
  onShellLine(process: PaneProcess): void {
    this.#looking.abort()
    this.#looking = new AbortController()
    if (process.child.record.hostId !== 'local') return
    // It is only a head start on the text that Codex prints later, so a failure needs no report.
    waitingCodexIn(process, this.#services, this.#looking.signal).then(
      (hint) => hint && this.#consider(hint),
      () => {},
    )
  }

  onStop(): void {
    this.#looking.abort()
    this.#generation += 1
    this.#next = null
    this.#show(null)
  }

  #show(diagnosis: Diagnosis | null, hint?: Hint): void {
    this.#watching.abort()
    this.#diagnosis = diagnosis
    this.#changed()
    if (!hint || diagnosis?.kind !== 'failure' || diagnosis.failure.paths.length === 0) return
    // The notice stays only if the hint is confirmed again once its file has changed.
    this.#watching = new AbortController()
    untilPathsChange(this.#source.host, diagnosis.failure.paths, this.#watching.signal).then(
      () => {
        this.#show(null)
        return this.#consider(hint)
      },
      () => {},
    )
  }
}
