import { setTimeout as sleep } from 'node:timers/promises'
import type { Host, ProcessEntry, StopSignal } from '../hosts/host.ts'
import { isSameProcess } from './identity.ts'
import type { ChildRecord, Ledger } from './ledger.ts'
import { isEmpty, type Survey, surveyChild } from './survey.ts'

export interface StopTimes {
  /** From the first signal to SIGKILL. */
  graceMs: number
  /** From SIGKILL to giving up the wait: only a process stuck in the kernel, or another user's, lasts this long. */
  joinMs: number
}

export const STOP_TIMES: StopTimes = { graceMs: 2000, joinMs: 5000 }

/** Only a parent is told of an exit, so a join polls. Ticks are aligned so that many stops share a listing. */
const POLL_MS = 20

export type StopOutcome = { kind: 'joined' } | { kind: 'outlasted'; cause: string }

export interface StopContext {
  host: Host
  ledger: Ledger
  times: StopTimes
}

/**
 * Ends a child's session, or with `detached` what has left it, and waits until that is gone.
 * The record is removed once nothing at all is left of the child.
 */
export async function stopAndJoin(
  record: ChildRecord,
  { host, ledger, times }: StopContext,
  pick: (survey: Survey) => ProcessEntry[] = (survey) => survey.owned,
): Promise<StopOutcome> {
  // An interactive shell ignores SIGTERM, and passes a hang-up on to its jobs.
  const polite: StopSignal = record.role === 'pane' ? 'SIGHUP' : 'SIGTERM'
  const began = performance.now()
  let asked = false
  let killed = false
  for (;;) {
    const survey = await surveyChild(record, host)
    const targets = pick(survey)
    if (targets.length === 0) {
      if (isEmpty(survey)) await ledger.remove(record.id)
      return { kind: 'joined' }
    }
    const elapsed = performance.now() - began
    if (killed && elapsed > times.graceMs + times.joinMs) {
      const survivors = targets.map(({ name, pid }) => `${name} (${pid})`).join(', ')
      return { kind: 'outlasted', cause: `${survivors} did not end after SIGKILL` }
    }
    record = await keepProof(record, survey.owned, ledger)
    if (!asked) {
      await host.signal(targets, polite)
      asked = true
    } else if (elapsed >= times.graceMs) {
      await host.signal(targets, 'SIGKILL')
      killed = true
    }
    await sleep(POLL_MS - (performance.now() % POLL_MS))
  }
}

/** A member that has dropped the id is provably ours only through the others, which are about to end. */
async function keepProof(record: ChildRecord, owned: ProcessEntry[], ledger: Ledger): Promise<ChildRecord> {
  const known = [record.leader, ...record.members]
  const added = owned.filter((entry) => entry.childId !== record.id && !known.some((ref) => isSameProcess(ref, entry)))
  if (added.length === 0) return record
  const updated = { ...record, members: [...record.members, ...added.map(({ pid, start }) => ({ pid, start }))] }
  // A full disk must not prevent a stop. The proof then lasts only as long as this process.
  await ledger.write(updated).catch(() => {})
  return updated
}
