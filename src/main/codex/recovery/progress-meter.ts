import { isInterrupted, type Progress, type Verdict, watermarkOf } from '../../../shared/codex/index-status.ts'
import type { Home } from '../home/home.ts'

/** Over a shorter time, the delay of the reads would be most of the measurement. */
const SHORTEST_SAMPLE_MS = 1000

/** Turns a series of verdicts into progress, a rate and a last sign of life. */
export class ProgressMeter {
  progress: Progress | null = null
  bytesPerSecond: number | null = null
  advancedAt: number | null = null
  /** Settles once the progress for every verdict so far is known. */
  settled: Promise<void> = Promise.resolve()
  readonly #changed: () => void
  #last: Verdict | null = null
  /** The first checkpoint that was seen being made, under the present holder of the lease. */
  #baseline: { at: number; bytesDone: number } | null = null

  constructor(changed: () => void) {
    this.#changed = changed
  }

  claimantStarted(now: number): void {
    this.advancedAt = now
    this.#baseline = null
  }

  /** Returns at once: the walk of the history reports later. */
  observe(home: Home, verdict: Verdict, now: number): void {
    if (verdict.state === 'busy') return
    const last = this.#last
    this.#last = verdict
    if (hasNoProgress(verdict)) {
      this.progress = this.advancedAt = this.#baseline = null
      return
    }
    const checkpointed = last !== null && !hasNoProgress(last) && watermarkOf(last) !== watermarkOf(verdict)
    if (last && isInterrupted(verdict) && signOfLife(last) !== signOfLife(verdict)) this.advancedAt = now
    if (last === null || hasNoProgress(last) || checkpointed) {
      this.settled = this.#measure(home, verdict, checkpointed ? now : null)
    }
  }

  async #measure(home: Home, verdict: Verdict, checkpointAt: number | null): Promise<void> {
    // Without a listing the notices simply have no figures.
    const progress = await home.reader.progress(home.path, watermarkOf(verdict)).catch(() => null)
    if (!progress || (this.#last && hasNoProgress(this.#last))) return
    this.progress = progress
    if (checkpointAt !== null) {
      const { at, bytesDone } = (this.#baseline ??= { at: checkpointAt, bytesDone: progress.bytesDone })
      if (checkpointAt - at >= SHORTEST_SAMPLE_MS && progress.bytesDone > bytesDone) {
        this.bytesPerSecond = ((progress.bytesDone - bytesDone) / (checkpointAt - at)) * 1000
      }
    }
    this.#changed()
  }
}

/** A ready index has no progress, and that of an unsupported one is unknown. */
function hasNoProgress({ state }: Verdict): boolean {
  return state === 'ready' || state === 'unsupported'
}

function signOfLife(verdict: Verdict): string {
  return isInterrupted(verdict) ? `${verdict.watermark} ${verdict.rows}` : ''
}
