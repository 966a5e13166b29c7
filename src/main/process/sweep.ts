import type { Log } from '../../shared/errors.ts'
import type { Children } from './children.ts'
import { livenessOf } from './identity.ts'
import { type ChildRecord, outlivesOwner } from './ledger.ts'
import { stopAndJoin } from './stop-and-join.ts'

/** Whether a child has no owner, or one that is proved dead. An owner that cannot be probed counts as alive. */
export async function isOrphan(record: ChildRecord, { hosts }: Children): Promise<boolean> {
  return record.owner === null || (await livenessOf(record.owner, hosts.local)).kind === 'dead'
}

/** Ends the sessions that dead Tenders left behind, and removes their records. */
export async function sweepOrphans(children: Children, log: Log): Promise<void> {
  const { records } = await children.ledger.read()
  await Promise.all(
    records.map(async (record) => {
      try {
        if (!(await isOrphan(record, children))) return
        const context = children.stopContext(record)
        const outcome = await stopAndJoin(record, context, ({ owned }) => (outlivesOwner(record) ? [] : owned))
        if (outcome.kind === 'outlasted') log(outcome.cause)
      } catch (error) {
        log(`Could not settle ${record.label}`, error)
      }
    }),
  )
}
