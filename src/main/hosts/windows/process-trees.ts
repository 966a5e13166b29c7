import type { ProcessEntry, ProcessRef } from '../host.ts'

export interface WindowsProcess extends ProcessRef {
  /** The PID that its creator had. Windows keeps the number after that process has gone and the PID is reused. */
  parent: number
  name: string
  windowed: boolean
}

type TreePosition = Pick<ProcessEntry, 'session' | 'group' | 'childId'>

/**
 * Windows has no sessions and shows no environments, so descent stands for both. A tree begins at each child of
 * Tender, at each process whose parent has gone, and at each program with a window, which may hold unsaved work.
 */
export class ProcessTrees {
  readonly #tender: number
  /** Where Tender's descendants were last seen, since nothing else ties them to it once a parent has ended. */
  #ours = new Map<string, TreePosition>()

  constructor(tender: number) {
    this.#tender = tender
  }

  /**
   * Marks a process as a child's leader. False if the PID has passed to another program, or to another child, since
   * Tender spawned it.
   */
  claim(leader: WindowsProcess, childId: string): boolean {
    if (leader.parent !== this.#tender || (this.#ours.get(keyOf(leader))?.childId ?? childId) !== childId) return false
    this.#ours.set(keyOf(leader), { session: leader.pid, group: leader.pid, childId })
    return true
  }

  /**
   * Gives each process its session, group and child id. Listings must be given in the order in which they were made.
   */
  place(listing: WindowsProcess[]): ProcessEntry[] {
    const byPid = new Map(listing.map((entry) => [entry.pid, entry]))
    const positions = new Map<WindowsProcess, TreePosition>()
    const positionOf = (entry: WindowsProcess): TreePosition => {
      const done = positions.get(entry)
      if (done) return done
      const seen = this.#ours.get(keyOf(entry))
      let position = seen ?? { session: entry.pid, group: entry.pid, childId: null }
      // Set before the parent is asked, which ends a loop among processes that began in the same instant.
      positions.set(entry, position)
      const parent = byPid.get(entry.parent)
      if (parent && parent.start <= entry.start && parent.pid !== this.#tender) {
        const above = positionOf(parent)
        position = above.session === parent.pid ? { ...above, group: entry.pid } : above
      }
      if (entry.windowed) position = { ...position, session: entry.pid }
      positions.set(entry, position)
      return position
    }
    const entries = listing.map((entry) => ({
      pid: entry.pid,
      start: entry.start,
      name: entry.name,
      ...positionOf(entry),
    }))
    const ours = entries.filter(({ childId }) => childId !== null)
    this.#ours = new Map(ours.map(({ session, group, childId, ...ref }) => [keyOf(ref), { session, group, childId }]))
    return entries
  }
}

function keyOf({ pid, start }: ProcessRef): string {
  return `${pid} ${start}`
}
