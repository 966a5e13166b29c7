import { EventEmitter } from 'node:events'
import type { Leftover } from '../../shared/processes.ts'
import { findLeftovers } from './leftovers.ts'
import type { Run } from './run.ts'

/** A look reads every process, so there is at most one in this time, and none while nothing happens. */
const LOOK_MS = 2000

/** A process that has detached gives no sign when it ends. */
const RECHECK_MS = 10_000

/** Keeps the list of leftovers current. */
export class LeftoverWatch extends EventEmitter<{ change: [] }> {
  current: Leftover[] = []
  readonly #run: Run
  #due = false
  #recheck: NodeJS.Timeout | undefined

  constructor(run: Run) {
    super()
    this.#run = run
    run.children.on('change', () => this.lookSoon())
  }

  /** Call when a child has done something, and so may have started something. */
  lookSoon(): void {
    if (this.#due) return
    this.#due = true
    setTimeout(() => {
      this.#due = false
      void this.look()
    }, LOOK_MS)
  }

  async look(): Promise<void> {
    if (this.#run.children.closed) return
    try {
      const found = await findLeftovers(this.#run.children)
      const changed = JSON.stringify(found) !== JSON.stringify(this.current)
      this.current = found
      if (changed) this.emit('change')
    } catch (error) {
      this.#run.log('Could not list detached processes', error)
    }
    clearTimeout(this.#recheck)
    if (this.current.length > 0) this.#recheck = setTimeout(() => void this.look(), RECHECK_MS)
  }
}
