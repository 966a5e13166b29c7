import type { Host, ProcessEntry, StopSignal } from '../hosts/host.ts'
import { isSameProcess } from './identity.ts'
import type { ChildRecord, Ledger } from './ledger.ts'
import { nextSharedTick } from './process-table.ts'
import { isEmpty, type Survey, surveyChild } from './survey.ts'

export interface StopTimes {
  /** From the first signal to SIGKILL. */
  graceMs: number
  /** From SIGKILL to giving up the wait: only a process stuck in the kernel, or another user's, lasts this long. */
  joinMs: number
}

export const STOP_TIMES: StopTimes = { graceMs: 2000, joinMs: 5000 }

/** Only a parent is told of an exit, so a join polls. */
const POLL_MS = 20

/** A process shows no environment, and so no id, while it execs or exits. An unproven one gets this many more polls. */
const UNPROVEN_POLLS = 15

export type StopOutcome = { kind: 'joined' } | { kind: 'outlasted'; cause: string }

export interface StopContext {
  host: Host
  ledger: Pick<Ledger, 'write' | 'remove'>
  times: StopTimes
}

/** Ends a child's session, or what `pick` chooses, and waits for that. Removes the record once nothing is left. */
export async function stopAndJoin(
  record: ChildRecord,
  { host, ledger, times }: StopContext,
  pick: (survey: Survey) => ProcessEntry[] = (survey) => survey.owned,
): Promise<StopOutcome> {
  let began: number | undefined
  let sent: StopSignal | undefined
  for (let unprovenPolls = 0; ; await nextSharedTick(POLL_MS)) {
    const survey = await surveyChild(record, host)
    const targets = pick(survey)
    if (targets.length === 0) {
      if (survey.unproven.length > 0 && unprovenPolls++ < UNPROVEN_POLLS) continue
      if (isEmpty(survey)) await ledger.remove(record.id)
      return { kind: 'joined' }
    }
    record = await recordMembers(record, targets, ledger)
    const elapsed = began === undefined ? 0 : performance.now() - began
    if (sent === 'SIGKILL' && elapsed > times.graceMs + times.joinMs) {
      const survivors = targets.map(({ name, pid }) => `${name} (${pid})`).join(', ')
      return { kind: 'outlasted', cause: `${survivors} did not end after SIGKILL` }
    }
    const inTerminal = record.role === 'pane' && targets.some(({ session }) => session === record.session)
    const signal = signalAfter(elapsed, times.graceMs, inTerminal)
    if (signal !== sent || signal === 'SIGKILL') await host.signal(targets, signal)
    sent = signal
    began ??= performance.now()
  }
}

/**
 * The signal to send at this point of a stop. An interactive shell ignores SIGTERM and passes a hang-up on to its jobs.
 * A `nohup` job does the opposite.
 */
function signalAfter(elapsedMs: number, graceMs: number, inTerminal: boolean): StopSignal {
  if (elapsedMs >= graceMs) return 'SIGKILL'
  return inTerminal && elapsedMs < graceMs / 2 ? 'SIGHUP' : 'SIGTERM'
}

/**
 * Adds the processes that are about to be signalled to the record. A member without the id is provably ours only
 * through the others, which are about to end.
 */
async function recordMembers(
  record: ChildRecord,
  targets: ProcessEntry[],
  ledger: StopContext['ledger'],
): Promise<ChildRecord> {
  const known = [record.leader, ...record.members]
  const added = targets.filter((entry) => !known.some((ref) => isSameProcess(ref, entry)))
  const updated = { ...record, members: [...record.members, ...added.map(({ pid, start }) => ({ pid, start }))] }
  // A full disk must not prevent a stop. The proof then lasts only as long as this process.
  if (added.some(({ childId }) => childId !== record.id)) await ledger.write(updated).catch(() => {})
  return updated
}
