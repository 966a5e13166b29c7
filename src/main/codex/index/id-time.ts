/**
 * When a conversation or a turn began, in milliseconds. Codex's ids are version 7 UUIDs, which begin with the time. NaN
 * for any other id.
 */
export function timeOfId(id: string): number {
  const [, high, low] = /^([0-9a-f]{8})-([0-9a-f]{4})-7/.exec(id) ?? []
  return Number.parseInt(`${high}${low}`, 16)
}
