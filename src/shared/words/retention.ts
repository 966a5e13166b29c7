export interface Expiring {
  label: string
  days: number
  count: number
  /** The agent's settings, and the change to them. */
  file: string
  keys: string[]
  value: unknown
}

export const RETENTION_WORDS = {
  warning: ({ label, days, count, file, keys, value }: Expiring) =>
    `${label} deletes conversations after ${Math.ceil(days)} ${days > 1 ? 'days' : 'day'}, without asking. ${count} of yours ${count === 1 ? 'is' : 'are'} near that age.\n` +
    `To keep them all, Tender can set ${keys.join('.')} to ${JSON.stringify(value)} in ${file}. It changes nothing else.`,
  button: 'Keep them',
  kept: (label: string) => `${label} now keeps your conversations.`,
  notChanged: (file: string, cause: string) => `${file} was not changed. ${cause}`,
}
