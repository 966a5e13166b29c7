import { EventEmitter } from 'node:events'
import type { Leftover } from '../../shared/processes.ts'
import { findLeftovers } from './leftovers.ts'
import { BACKGROUND_DELAY_MS, nextSharedTick, TICK_MS } from './process-table.ts'
import type { Run } from './run.ts'

/** A refresh lists every process, so there is at most one in this time, and none while nothing happens. */
const REFRESH_MS = TICK_MS / 2

/** How often known leftovers are checked again, since a detached process gives no sign when it ends. */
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
    run.children.on('change', () => this.refreshSoon())
  }

  /** Call when a child has done something, and so may have started something. */
  refreshSoon(): void {
    this.#refreshWithin(REFRESH_MS)
  }

  /** Lists the leftovers now. Never rejects. */
  async refresh(maxDelayMs = 0): Promise<void> {
    if (this.#run.children.closed) return
    try {
      const bare = await findLeftovers(this.#run.children, maxDelayMs)
      const found = grouped(await Promise.all(bare.map(async (one) => ({ ...one, known: await this.#recognise(one) }))))
      const changed = JSON.stringify(found) !== JSON.stringify(this.current)
      this.current = found
      if (changed) this.emit('change')
    } catch (error) {
      this.#run.log('Could not list detached processes', error)
    }
    if (this.current.length > 0) this.#refreshWithin(RECHECK_MS)
  }

  /** The processes that were shown as one leftover with this one. */
  shownWith(childId: string, pid: number): number[] {
    return [pid, ...(this.current.find((one) => one.childId === childId && one.pid === pid)?.otherPids ?? [])]
  }

  #refreshWithin(ms: number): void {
    if (this.#due.has(ms)) return
    this.#due.add(ms)
    void nextSharedTick(ms).then(() => {
      this.#due.delete(ms)
      return this.refresh(BACKGROUND_DELAY_MS)
    })
  }
}

/** Makes one leftover of all the processes of one helper. */
function grouped(leftovers: Leftover[]): Leftover[] {
  const groups: Leftover[] = []
  for (const leftover of leftovers) {
    const { childId, kind, known, pid, listeners } = leftover
    const group =
      known && groups.find((one) => one.childId === childId && one.kind === kind && one.known?.name === known.name)
    if (!group || pid === null) groups.push(leftover)
    else
      Object.assign(group, {
        otherPids: [...(group.otherPids ?? []), pid],
        listeners: [...group.listeners, ...listeners],
      })
  }
  return groups
}
