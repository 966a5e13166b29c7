// Codex signals a usage limit only as a failed turn, or on older versions not at all, so it is read from the screen.
import { once } from 'node:events'
import type { UsageLimit } from '../../../shared/codex/rate-limits.ts'
import type { Screen } from '../../panes/screen/screen.ts'

/** Codex draws its error a moment after it has signalled the end of the turn. */
const DRAWING_MS = 2000

const ROWS = 200

/** Codex begins an error with `■`, an answer with `•`, and a prompt or its input line with `›`. */
const ITEM = /^(?=[■•›] )/m

const LIMIT = /^■ You['’]ve hit your usage limit/

/** In local time. The date is left out for today. */
const RESET = /try again at (?:(\w{3} \d+)\w\w, (\d{4}) )?(\d+:\d\d [AP]M)/i

/** The limit that a screen's last turn ended with, or null. */
export function usageLimitIn(screenText: string, now: Date): UsageLimit | null {
  const [last = '', inputLine = ''] = screenText.split(ITEM).slice(-2)
  const item = inputLine.startsWith('›') ? last : inputLine || last
  if (!LIMIT.test(item)) return null
  const [, day, year, time] = RESET.exec(item.replace(/\s+/g, ' ')) ?? []
  const resetsAt = Date.parse(`${day ? `${day} ${year}` : now.toDateString()} ${time}`)
  return { resetsAt: time && resetsAt ? resetsAt : null }
}

/** Watches a screen for a moment after a turn has ended. */
export async function usageLimitOn(screen: Screen, signal: AbortSignal): Promise<UsageLimit | null> {
  const until = AbortSignal.any([signal, AbortSignal.timeout(DRAWING_MS)])
  for (;;) {
    const written = once(screen, 'written', { signal: until }).then(Boolean, () => false)
    const limit = usageLimitIn(await screen.lastRows(ROWS), new Date())
    if (limit?.resetsAt || !(await written)) return signal.aborted ? null : limit
  }
}
