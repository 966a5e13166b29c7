import type { Home } from '../../codex/home.ts'
import { livenessOf } from '../../process/identity.ts'
import type { Run } from '../../process/run.ts'
import { surveyChild } from '../../process/survey.ts'
import type { StandByRecord } from './records.ts'
import { Threads } from '../../codex/threads.ts'
import { readWork, showsWorkOn } from './work.ts'

/** Whether a Codex runs on a stand-by, or may yet be started on it. What is unknown counts as in use. */
export async function isInUse({ children, hosts }: Run, { id, stage }: StandByRecord): Promise<boolean> {
  if ('owner' in stage && stage.owner && (await livenessOf(stage.owner, hosts.local)).kind !== 'dead') return true
  const { records, unreadable } = await children.ledger.read()
  if (unreadable.length > 0) return true
  for (const record of records.filter(({ standBy }) => standBy === id)) {
    const survey = await surveyChild(record, hosts.get(record.hostId)).catch(() => null)
    if (!survey || survey.owned.length > 0) return true
    // A dev server that the agent left has no use for the index. Another Codex may have.
    if ([...survey.detached, ...survey.unproven].some(({ name }) => name.startsWith('codex'))) return true
  }
  return false
}

/** Whether a stand-by holds work on a conversation that the real index may not have yet. Unknown counts as yes. */
export async function hasWorkedOn(home: Home, { folder, stage }: StandByRecord, id: string): Promise<boolean> {
  if (stage.kind === 'planned') return stage.changes.some((change) => change.id === id)
  if (stage.kind !== 'open') return false
  try {
    const thread = await (await Threads.in(home, folder)).find(id)
    if (thread === null) return false
    const work = await readWork(home, folder)
    return work.earlier === null || showsWorkOn(work, thread) || (await work.traces.loggedOpen(id))
  } catch {
    return true
  }
}
