import type { UsageLimit } from '../../../shared/codex/rate-limits.ts'
import type { Account, Turn } from '../../../shared/conversations.ts'
import type { WatchedHome } from '../../codex/accounts/watched-home.ts'
import type { CodexServices } from './codex-services.ts'
import { listedHomeAt } from './pane-home.ts'

/** In local time. The date is left out for today. */
const RESET = /try again at (?:(\w{3} \d+)\w\w, (\d{4}) )?(\d+:\d\d [AP]M)/i

/** Reads the error with which a turn has met the limit. */
export function usageLimitIn(error: string, now = new Date()): UsageLimit {
  const [, day, year, time] = RESET.exec(error.replace(/\s+/g, ' ')) ?? []
  const resetsAt = Date.parse(`${day ? `${day} ${year}` : now.toDateString()} ${time}`)
  return { resetsAt: time && resetsAt ? resetsAt : null }
}

/** Undefined for a home that is not on the list. */
export function listedHomeOf(services: CodexServices, { hostId, path }: Account): WatchedHome | undefined {
  const id = listedHomeAt(services, services.run.hosts.get(hostId), path)
  return id === undefined ? undefined : services.homes.get(id)
}

/** Tells a home of a limit that has ended a turn, and withdraws that once a turn succeeds. */
export function noteOnHome(home: WatchedHome | undefined, turn: Turn): void {
  if (turn.outcome === 'done') home?.noteUsageLimit(null)
  if (turn.outcome === 'failed' && turn.isUsageLimit) home?.noteUsageLimit(usageLimitIn(turn.error))
}
