import type { DiagnosisView } from '../../shared/panes.ts'
import type { Hint } from '../../shared/start-failures.ts'
import { type Diagnosis, diagnose, type Witness } from '../recovery/diagnosis.ts'
import type { PaneServices } from './pane-services.ts'

/** The confirmed hint that a pane shows. */
export class PaneDiagnosis {
  readonly #witness: Witness
  readonly #services: PaneServices
  readonly #changed: () => void
  #diagnosis: Diagnosis | null = null
  /** Hints are checked one at a time and only the latest waits, so a pane that prints thousands costs little. */
  #next: Hint | null = null
  #checking = false
  #generation = 0

  constructor(witness: Witness, services: PaneServices, changed: () => void) {
    this.#witness = witness
    this.#services = services
    this.#changed = changed
  }

  get view(): DiagnosisView | null {
    const diagnosis = this.#diagnosis
    if (diagnosis?.kind !== 'index') return diagnosis
    return { kind: 'index', index: diagnosis.supervisor.status, offer: diagnosis.offer }
  }

  async consider(hint: Hint): Promise<void> {
    this.#next = hint
    if (this.#checking) return
    this.#checking = true
    const { homes, recovery } = this.#services
    for (let next: Hint | null = hint; next; next = this.#next) {
      this.#next = null
      const generation = this.#generation
      const diagnosis = await diagnose(next, this.#witness, homes, recovery).catch((error: unknown) => {
        recovery.run.log('Could not check what a pane printed', error)
      })
      if (diagnosis && generation === this.#generation) this.#show(diagnosis)
    }
    this.#checking = false
  }

  dismiss(): void {
    this.#generation += 1
    this.#next = null
    this.#show(null)
  }

  #show(diagnosis: Diagnosis | null): void {
    this.#diagnosis = diagnosis
    this.#changed()
  }
}
