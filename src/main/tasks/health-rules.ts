import type { Listener } from '../../shared/processes.ts'
import type { Health } from '../../shared/tasks.ts'
import type { Answer } from './probe.ts'

export type HealthState = Pick<Health, 'state' | 'httpStatus' | 'cause'>

/** Every listening socket on the host at one moment. */
export interface Sockets {
  own: Listener[]
  foreign: Listener[]
}

/** The bindings that can take a connection to each address, in the order in which the system prefers them. */
const BINDINGS: Record<string, string[]> = {
  '127.0.0.1': ['127.0.0.1', '::ffff:127.0.0.1', '::ffff:7f00:1', '0.0.0.0', '::'],
  '::1': ['::1', '::'],
}

/** Whose socket takes a connection. If the task and another process have the same binding, it counts as the other's. */
export function receiver(address: string, port: number, { own, foreign }: Sockets): 'task' | 'stranger' | 'nobody' {
  for (const binding of BINDINGS[address] ?? []) {
    const isBound = (listener: Listener): boolean => listener.address === binding && listener.port === port
    if (foreign.some(isBound)) return 'stranger'
    if (own.some(isBound)) return 'task'
  }
  return 'nobody'
}

export function judge(answer: Answer, from: ReturnType<typeof receiver>): HealthState {
  if ('cause' in answer) {
    const connected = answer.cause === 'timed out' || answer.cause === 'not HTTP'
    return unreachable(connected && from === 'stranger' ? 'another process' : answer.cause)
  }
  if (from !== 'task') return unreachable(from === 'stranger' ? 'another process' : 'not checked')
  const { httpStatus } = answer
  return { state: httpStatus >= 200 && httpStatus < 300 ? 'healthy' : 'listening', httpStatus, cause: null }
}

/**
 * One state for all the addresses of a check. `localhost` is two addresses. Another process on either may get the
 * user's requests; else the best answer counts.
 */
export function combine(states: HealthState[]): HealthState {
  return (
    states.find(({ cause }) => cause === 'another process') ??
    states.find(({ state }) => state === 'healthy') ??
    states.find(({ state }) => state === 'listening') ??
    states.find(({ cause }) => cause !== 'refused') ??
    unreachable('refused')
  )
}

export function unreachable(cause: Health['cause']): HealthState {
  return { state: 'unreachable', httpStatus: null, cause }
}
