import { BAD_HEALTH_URL, BAD_NAME } from './words/tasks.ts'

const NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N} ._:-]{0,63}$/u

/** Far above any real route, and below what servers accept in a request line. */
const URL_LIMIT = 2000

const LOOPBACK = new Map([
  ['127.0.0.1', ['127.0.0.1']],
  ['[::1]', ['::1']],
  // Never looked up: a hosts file could point it anywhere.
  ['localhost', ['127.0.0.1', '::1']],
])

export interface HealthCheck {
  url: string
  addresses: string[]
  port: number
}

/** Puts a workspace's port in place of `$TENDER_PORT` or `${TENDER_PORT}`. Nothing else is expanded, nor one that is escaped. */
export function withPort(text: string, port: number): string {
  return text.replace(/(?<![\\$])\$(TENDER_PORT\b|\{TENDER_PORT\})/g, String(port))
}

/** The one spelling of a name. Throws the reason if it cannot be one. */
export function parseTaskName(text: string): string {
  const name = text.trim().normalize()
  if (!NAME.test(name)) throw new Error(BAD_NAME)
  return name
}

/** Judges the text as written, since `URL` reads `127.1` as 127.0.0.1 and drops `:80`, a lone `?` and an empty `@`. */
export function parseHealthCheck(text: string): HealthCheck {
  const url = text.trim()
  if (url.length > URL_LIMIT) throw new Error(BAD_HEALTH_URL.length(URL_LIMIT))
  if (/\p{Cc}/u.test(url)) throw new Error(BAD_HEALTH_URL.control)
  const authority = /^https?:\/\/([^/?#]*)/i.exec(url)?.[1]
  if (authority === undefined) throw new Error(BAD_HEALTH_URL.scheme)
  if (authority.includes('@')) throw new Error(BAD_HEALTH_URL.credentials)
  const [, host = '', port = ''] = /^(\[.*\]|[^:]*)(?::(.*))?$/.exec(authority) ?? []
  const addresses = LOOPBACK.get(host.toLowerCase())
  if (!addresses) throw new Error(BAD_HEALTH_URL.host)
  if (!/^\d+$/.test(port) || Number(port) < 1 || Number(port) > 65_535) throw new Error(BAD_HEALTH_URL.port)
  if (url.includes('#')) throw new Error(BAD_HEALTH_URL.fragment)
  if (url.includes('?')) throw new Error(BAD_HEALTH_URL.query)
  return { url, addresses, port: Number(port) }
}
