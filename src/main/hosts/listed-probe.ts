import { messageOf } from '../../shared/errors.ts'
import type { Probe, ProcessRef } from './host.ts'
import { isProvenGone } from './local.ts'

/** Probes a process of this system through a listing of them all. Absence from it is no proof of death. */
export async function probeListed(
  pid: number,
  list: () => Promise<(ProcessRef & { dead?: boolean; stopped?: true })[]>,
): Promise<Probe> {
  if (isProvenGone(pid)) return { kind: 'gone' }
  try {
    const found = (await list()).find((entry) => entry.pid === pid)
    if (found ? found.dead : isProvenGone(pid)) return { kind: 'gone' }
    if (!found) return { kind: 'unknown', cause: `${pid} is not listed` }
    return { kind: 'running', pid, start: found.start, ...(found.stopped && { stopped: true }) }
  } catch (error) {
    return { kind: 'unknown', cause: messageOf(error) }
  }
}
