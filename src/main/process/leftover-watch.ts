import { EventEmitter } from 'node:events'
import type { Leftover } from '../../shared/processes.ts'
import { findLeftovers } from './leftovers.ts'
import { BACKGROUND_PATIENCE_MS, nextTick, TICK_MS } from './process-table.ts'
import type { Run } from './run.ts'

/** A look reads every process, so there is at most one in this time, and none while nothing happens. */
const LOOK_MS = TICK_MS / 2

/** A process that has detached gives no sign when it ends. */
const RECHECK_MS = TICK_MS * 2

type Recognise = (leftover: Leftover) => Promise<Leftover['known']>

/** Keeps the list of leftovers current. */
export class LeftoverWatch extends EventEmitter<{ change: [] }> {
  current: Leftover[] = []
  readonly #run: Run
  readonly #recognise: Recognise
  readonly #due = new Set<number>()

  constructor(run: Run, recognise: Recognise = async () => undefined) {
    super()
    this.#recognise = recognise
    this.#run = run
    run.children.on('change', () => this.lookSoon())
  }

  /** Call when a child has done something, and so may have started something. */
  lookSoon(): void {
    this.#lookWithin(LOOK_MS)
  }

  /** Never rejects. */
  async look(patienceMs = 0): Promise<void> {
    if (this.#run.children.closed) return
    try {
      const bare = await findLeftovers(this.#run.children, patienceMs)
      const found = await Promise.all(bare.map(async (one) => ({ ...one, known: await this.#recognise(one) })))
      const changed = JSON.stringify(found) !== JSON.stringify(this.current)
      this.current = found
      if (changed) this.emit('change')
    } catch (error) {
      this.#run.log('Could not list detached processes', error)
    }
    if (this.current.length > 0) this.#lookWithin(RECHECK_MS)
  }

  #lookWithin(ms: number): void {
    if (this.#due.has(ms)) return
    this.#due.add(ms)
    void nextTick(ms).then(() => {
      this.#due.delete(ms)
      return this.look(BACKGROUND_PATIENCE_MS)
    })
  }
}
