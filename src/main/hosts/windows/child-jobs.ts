import type { JobOwner, Jobs, ProcessEntry, ProcessRef } from '../host.ts'
import { JobObject } from './job-object.ts'
import { type JobMember, keyOf, type ProcessTrees, type WindowsProcess } from './process-trees.ts'
import { hasDetached } from './windows-processes.ts'

interface Followed extends JobOwner {
  job: JobObject
  /** This Tender started the child, and the child must not outlive it. */
  endsWithTender: boolean
}

/**
 * The jobs of Tender's children. When Tender is killed, Windows ends all that is in them, unless something there is
 * meant to stay: a claimant, or a process that has detached. The guardian, or the next start, then ends the rest.
 */
export class ChildJobs implements Jobs {
  readonly #followed = new Map<string, Followed>()
  #guardian: ProcessRef | null = null

  enclose({ id, leader }: JobOwner, outlivesTender: boolean): void {
    const job = JobObject.around(leader, id)
    if (!job) return
    this.#followed.set(id, { id, leader, job, endsWithTender: !outlivesTender })
    job.setKillOnClose(!outlivesTender)
    const keeper = outlivesTender ? leader : this.#guardian
    if (keeper) job.keepOpenBy(keeper)
  }

  shareWith(guardian: ProcessRef): void {
    this.#guardian = guardian
    for (const { job, endsWithTender } of this.#followed.values()) if (endsWithTender) job.keepOpenBy(guardian)
  }

  follow({ id, leader }: JobOwner): void {
    const job = this.#followed.has(id) ? null : JobObject.open(leader, id)
    if (job) this.#followed.set(id, { id, leader, job, endsWithTender: false })
  }

  /** Places a listing in `trees` with the members of each job, spares those that have detached, and drops empty jobs. */
  place(listing: WindowsProcess[], trees: ProcessTrees): ProcessEntry[] {
    // The jobs of a Tender that runs in a pane are inside that pane's. The later job is the inner one, and wins.
    const jobs = [...this.#followed.values()]
      .toSorted((a, b) => (a.leader.start < b.leader.start ? -1 : 1))
      .map((followed) => ({ ...followed, members: followed.job.members() }))
    const members = new Map<string, JobMember>()
    for (const { id, leader, job, members: refs } of jobs) {
      for (const ref of refs) {
        const isDetached = job.isMarkedDetached(ref) || hasDetached(ref.pid)
        members.set(keyOf(ref), { childId: id, leader: leader.pid, hasDetached: isDetached })
      }
    }
    const entries = trees.place(listing, members)
    const byKey = new Map(entries.map((entry) => [keyOf(entry), entry]))
    for (const { id, leader, job, endsWithTender, members: refs } of jobs) {
      const detached = refs
        .flatMap((ref) => byKey.get(keyOf(ref)) ?? [])
        .filter(({ session }) => session !== leader.pid)
      const { size } = job
      // A member that may not be opened is unknown, so it counts as one that is meant to stay.
      const mustStay = detached.length > 0 || size > refs.length
      if (mustStay || endsWithTender) job.setKillOnClose(!mustStay)
      for (const entry of detached) if (entry.session === entry.pid) job.markDetached(entry)
      if (refs.length === 0 && size === 0) {
        job.close()
        this.#followed.delete(id)
      }
    }
    return entries
  }
}
