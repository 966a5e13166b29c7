/** A time of day, with the date unless that is today. */
export function clockTime(at: number): string {
  const isToday = new Date(at).toDateString() === new Date().toDateString()
  const date = isToday ? {} : ({ month: 'short', day: 'numeric' } as const)
  return new Date(at).toLocaleString(undefined, { ...date, hour: 'numeric', minute: '2-digit' })
}
