import type { CallState, HomeView } from '../homes.ts'
import type { IndexStatus } from '../index-status.ts'
import type { RateLimits, RateLimitWindow } from '../rate-limits.ts'
import { duration } from './figures.ts'

export function supervisorText({ supervisor }: Pick<IndexStatus, 'supervisor'>): string {
  return supervisor
    ? `process ${supervisor.pid ?? 'unknown'} on ${supervisor.host} (${supervisor.liveness.kind})`
    : 'none'
}

export function limitsText(state: CallState<RateLimits>, now: number): string {
  return callText(state, (limits) => {
    if (limits.kind === 'signed-out') return 'Not signed in.'
    if (limits.kind === 'no-plan' || limits.windows.length === 0) return 'This account has none.'
    return limits.windows.map((window) => windowText(window, now)).join(' · ')
  })
}

export function trustText(state: NonNullable<HomeView['trust']>): string {
  return `${state.folder}: ${callText(state, () => 'Trusted.')}`
}

function callText<T>(state: CallState<T>, done: (value: T) => string): string {
  switch (state.kind) {
    case 'running':
      return 'Asking Codex…'
    case 'deferred':
      return 'Deferred until the index is ready.'
    case 'failed':
      return `Codex could not do it. ${state.cause.trim().split('\n').slice(-2).join(' ')}`
    case 'done':
      return done(state.value)
  }
}

function windowText({ usedPercent, minutes, resetsAt }: RateLimitWindow, now: number): string {
  const length = minutes === null ? '' : ` of the ${duration(minutes * 60_000)} limit`
  return `${Math.round(usedPercent)}%${length} used${resetsAt === null ? '' : `, resets in ${duration(resetsAt - now)}`}`
}
