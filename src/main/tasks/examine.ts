import type { HealthCheck } from '../../shared/task-input.ts'
import type { Host } from '../hosts/host.ts'
import type { Child } from '../process/child.ts'
import { isSameProcess } from '../process/identity.ts'
import { processTableOf } from '../process/process-table.ts'
import { combine, judge, receiver, type Sockets, type HealthState } from './health-rules.ts'
import { probe } from './probe.ts'

export interface Examination {
  /** False once the leader has gone, which the system can show before Tender is told of the exit. */
  alive: boolean
  sockets: Sockets
  detached: number[]
  health: HealthState | null
}

export interface CheckedTask {
  child: Child
  host: Host
  check: HealthCheck | null
  timeoutMs: number
  /** How long the listing of its processes may wait, to be shared with other tasks. */
  maxDelayMs?: number
}

/** Probes a task and then lists its processes and sockets. `before` holds the sockets of the last check, if any. */
export async function examine(task: CheckedTask, before: Sockets | null, mayRepeat = true): Promise<Examination> {
  const { check, timeoutMs } = task
  if (!check) return { ...(await inspectProcesses(task)), health: null }
  const answers = await Promise.all(
    check.addresses.map(async (address) => ({ address, answer: await probe(check, address, timeoutMs) })),
  )
  const { alive, sockets, detached } = await inspectProcesses(task)
  // A port can change hands around a probe, so an answer is attributed to whoever held it both before and after.
  const changedHands = answers.some(({ address, answer }) => {
    const holder = receiver(address, check.port, sockets)
    if ('cause' in answer) return answer.cause === 'refused' && holder === 'task'
    return !before || holder !== receiver(address, check.port, before)
  })
  if (changedHands && alive && mayRepeat) return examine(task, sockets, false)
  const states = answers.map(({ address, answer }) => judge(answer, receiver(address, check.port, sockets)))
  return { alive, sockets, detached, health: combine(states) }
}

export async function inspectProcesses({ child, host, maxDelayMs }: CheckedTask): Promise<Omit<Examination, 'health'>> {
  const { owned, detached } = await child.survey(maxDelayMs)
  const pids = [...owned, ...detached].map(({ pid }) => pid)
  const listeners = await processTableOf(host).listeners(pids)
  const own = listeners.filter(({ pid }) => pid !== null && pids.includes(pid))
  return {
    alive: owned.some((entry) => isSameProcess(entry, child.record.leader)),
    detached: detached.map(({ pid }) => pid),
    sockets: { own, foreign: listeners.filter((listener) => !own.includes(listener)) },
  }
}
