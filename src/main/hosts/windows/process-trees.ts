import type { ProcessEntry, ProcessRef } from '../host.ts'

export interface WindowsProcess extends ProcessRef {
  /** The PID that its creator had. Windows keeps the number after that process has gone and the PID is reused. */
  parent: number
  name: string
  windowed: boolean
}

/** A process in the job of a child. */
export interface JobMember {
  childId: string
  /** The PID of the child's leader, living or not. */
  leader: number
  hasDetached: boolean
}

type TreePosition = Pick<ProcessEntry, 'session' | 'group' | 'childId'>

/**
 * Windows has no sessions and shows no environments, so jobs and descent stand for both. A tree begins at each child of
 * Tender, at each process that has detached, at each program with a window, which may hold unsaved work, and at each
 * process outside a job whose parent has gone. Descent alone serves for a child that has no job.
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
  place(listing: WindowsProcess[], members = new Map<string, JobMember>()): ProcessEntry[] {
    const byPid = new Map(listing.map((entry) => [entry.pid, entry]))
    const firstDetached = firstDetachedStarts(listing, members)
    const positions = new Map<WindowsProcess, TreePosition>()
    const positionOf = (entry: WindowsProcess): TreePosition => {
      const done = positions.get(entry)
      if (done) return done
      const seen = this.#ours.get(keyOf(entry))
      let position = seen ?? { session: entry.pid, group: entry.pid, childId: null }
      // Set before the parent is asked, which ends a loop among processes that began in the same instant.
      positions.set(entry, position)
      const parent = byPid.get(entry.parent)
      // A program that has hidden its window still begins a tree.
      if (parent && parent.start <= entry.start && parent.pid !== this.#tender && seen?.session !== entry.pid) {
        const above = positionOf(parent)
        position = above.session === parent.pid ? { ...above, group: entry.pid } : above
      }
      const member = members.get(keyOf(entry))
      if (member && member.childId !== position.childId) {
        // Its parents are unknown. If a detached member is older, it may be that one's, as an editor's server would be.
        const mayBeDetached = (firstDetached.get(member.childId) ?? entry.start) < entry.start
        position = { session: mayBeDetached ? entry.pid : member.leader, group: entry.pid, childId: member.childId }
      }
      if (isDetached(entry, member)) position = { ...position, session: entry.pid }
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

function isDetached({ windowed, name }: WindowsProcess, member?: JobMember): boolean {
  // The host of a console has none itself, and ends with the last program that uses it.
  return windowed || (member?.hasDetached === true && name !== 'conhost.exe')
}

/** The start of the oldest detached member of each child's job, other than its leader. */
function firstDetachedStarts(listing: WindowsProcess[], members: Map<string, JobMember>): Map<string, string> {
  const starts = new Map<string, string>()
  for (const entry of listing) {
    const member = members.get(keyOf(entry))
    if (!member || entry.pid === member.leader || !isDetached(entry, member)) continue
    if (entry.start <= (starts.get(member.childId) ?? entry.start)) starts.set(member.childId, entry.start)
  }
  return starts
}

export function keyOf({ pid, start }: ProcessRef): string {
  return `${pid} ${start}`
}
