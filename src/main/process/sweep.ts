import type { Log } from '../../shared/errors.ts'
import type { Children } from './children.ts'
import { livenessOf } from './identity.ts'
import type { ChildRecord } from './ledger.ts'
import { stopAndJoin } from './stop-and-join.ts'
import { surveyChild } from './survey.ts'

/** True only with proof: an owner that cannot be probed still owns its children. */
export async function isOrphan(record: ChildRecord, { hosts }: Children): Promise<boolean> {
  return record.owner === null || (await livenessOf(record.owner, hosts.local)).kind === 'dead'
}

/** Ends the sessions that dead Tenders left behind, and settles their records. */
export async function sweepOrphans(children: Children, log: Log): Promise<void> {
  const { records } = await children.ledger.read()
  await Promise.all(
    records.map(async (record) => {
      try {
        if (!(await isOrphan(record, children)) || (await endsByItself(record, children))) return
        const outcome = await stopAndJoin(record, children.stopContext(record))
        if (outcome.kind === 'outlasted') log(outcome.cause)
      } catch (error) {
        log(`Could not settle ${record.label}`, error)
      }
    }),
  )
}

/** Stopping a claimant would wedge the index for another lease. A guardian is doing this same sweep. */
async function endsByItself(record: ChildRecord, { hosts }: Children): Promise<boolean> {
  if (record.role === 'guardian') return (await livenessOf(record.leader, hosts.local)).kind !== 'dead'
  if (record.role !== 'claimant') return false
  // Its leader may be only a launcher, so the whole session counts.
  return (await surveyChild(record, hosts.get(record.hostId))).owned.length > 0
}
