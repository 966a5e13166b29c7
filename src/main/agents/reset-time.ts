const DAY_MS = 86_400_000
const MINUTE_MS = 60_000

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec']

/** Such as "resets 3pm (Europe/Oslo)", "resets Jan 5, 3:30pm (UTC)" or "resets at 3:00 PM GMT+1". */
const RESET =
  /resets (?:at )?(?:(?<month>[a-z]{3}) (?<day>\d+),? (?:\d{4},? )?(?:at )?)?(?<hour>\d+)(?::(?<minute>\d\d))? ?(?<half>[ap])m(?: \((?<zone>[\w/+-]+)\))?/i

/**
 * Reads when a usage limit resets: the first such time of day, or date, after the words were said. Without the name of
 * a time zone, the time is local. Null if there is none, or the zone is not known.
 */
export function resetTimeIn(text: string, saidAt: number): number | null {
  const { month, day, hour, minute = '0', half, zone } = RESET.exec(text.replace(/\s+/g, ' '))?.groups ?? {}
  if (!hour || (month && !MONTHS.includes(month.toLowerCase()))) return null
  const timeOfDay = (((Number(hour) % 12) + (half?.toLowerCase() === 'p' ? 12 : 0)) * 60 + Number(minute)) * MINUTE_MS
  try {
    // Each day is as a clock in that zone shows it, counted as if that were UTC.
    const today = new Date(saidAt + offsetAt(saidAt, zone)).setUTCHours(0, 0, 0, 0)
    const year = new Date(today).getUTCFullYear()
    const days = month
      ? [year, year + 1].map((one) => Date.UTC(one, MONTHS.indexOf(month.toLowerCase()), Number(day)))
      : [today, today + DAY_MS]
    const times = days
      .map((midnight) => midnight + timeOfDay)
      .map((shown) => shown - offsetAt(shown - offsetAt(shown, zone), zone))
    // The seconds are left out, so a reset within this minute seems to be past.
    return times.find((time) => time > saidAt - MINUTE_MS) ?? null
  } catch {
    return null
  }
}

/** How far a zone's clocks are ahead of UTC. Throws for an unknown zone. */
function offsetAt(time: number, timeZone: string | undefined): number {
  const text = new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' }).format(time)
  const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(text) ?? []
  return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * MINUTE_MS
}
