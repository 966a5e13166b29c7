import type { Host, ProcessEntry } from '../hosts/host.ts'
import { isSameProcess, livenessByMachine } from './identity.ts'
import type { ChildRecord } from './ledger.ts'
import { processTableOf } from './process-table.ts'

/** What is alive of one child. */
export interface Survey {
  /** The processes that are proved to be in its session. Only these are signalled without the user's request. */
  owned: ProcessEntry[]
  /** Processes in other sessions that carry its id. */
  detached: ProcessEntry[]
  /** In a session with its number, but the number may have been reused. */
  unproven: ProcessEntry[]
}

export function classify(record: ChildRecord, processes: ProcessEntry[]): Survey {
  const { leader, session } = record
  const isKnown = (entry: ProcessEntry): boolean =>
    isSameProcess(entry, leader) || record.members.some((member) => isSameProcess(entry, member))
  const leadsSession = session === leader.pid
  // A PID is not reused while a session has its number, so if another process has the leader's PID, ours is empty.
  const reused = leadsSession && processes.some((entry) => entry.pid === session && !isSameProcess(entry, leader))
  const inSession = (entry: ProcessEntry): boolean => !reused && entry.session === session
  const holdsId = (entry: ProcessEntry): boolean => entry.childId === record.id
  const proven = leadsSession && processes.some((entry) => inSession(entry) && (isKnown(entry) || holdsId(entry)))

  const survey: Survey = { owned: [], detached: [], unproven: [] }
  for (const entry of processes) {
    if (isSameProcess(entry, leader)) survey.owned.push(entry)
    else if (!inSession(entry)) {
      if (holdsId(entry) || isKnown(entry)) survey.detached.push(entry)
    } else if (proven || holdsId(entry)) survey.owned.push(entry)
    else if (leadsSession) survey.unproven.push(entry)
  }
  return survey
}

/**
 * Lists what is alive of a child, in a listing that may wait `maxDelayMs` for other callers. Rejects when nothing
 * can be known, which callers must count as alive.
 */
export async function surveyChild(record: ChildRecord, host: Host, maxDelayMs = 0): Promise<Survey> {
  const elsewhere = livenessByMachine(record.leader, await host.machine())
  if (elsewhere?.kind === 'unknown') throw new Error(`${record.label} cannot be checked: ${elsewhere.cause}`)
  if (elsewhere) return classify(record, [])
  host.jobs?.follow(record)
  const table = processTableOf(host)
  const survey = classify(record, await table.processes(maxDelayMs))
  // A listing is not atomic: it misses a process whose parent forks and exits during the scan. So list twice.
  return isEmpty(survey) ? classify(record, await table.processes()) : survey
}

export function isEmpty({ owned, detached, unproven }: Survey): boolean {
  return owned.length + detached.length + unproven.length === 0
}
