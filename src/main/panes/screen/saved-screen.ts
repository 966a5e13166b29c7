// The stored form of a pane's scrollback: JSON, compressed with gzip.
import { gunzipSync, gzipSync } from 'node:zlib'
import type { Size } from '../../../shared/panes.ts'
import { FRESH_LINE } from './escapes.ts'

const VERSION = 1

/** Text that draws the scrollback on a terminal of this size. */
export interface SavedScreen {
  size: Size
  text: string
}

export function packScreen(screen: SavedScreen): Uint8Array {
  return gzipSync(JSON.stringify({ version: VERSION, ...screen }), { level: 3 })
}

/** gzip's checksum shows any damage, so the contents need no check of their own. */
export function unpackScreen(bytes: Uint8Array): SavedScreen {
  const { version, size, text } = JSON.parse(String(gunzipSync(bytes))) as SavedScreen & { version: number }
  if (version !== VERSION) throw new Error('It was written by a newer Tender.')
  return { size, text }
}

/** Dims a saved screen and rules it off with a remark, so that a prompt in it does not seem to wait for an answer. */
export function markedAsPast({ size, text }: SavedScreen, remark: string): SavedScreen {
  const dimmed = text.replace(/^|\x1b\[[0-9;:]*m/g, '$&\x1b[2m')
  return { size, text: `${dimmed}${FRESH_LINE}\x1b[0m── ${remark} ──` }
}

/** Puts dots in the place of each secret, also where a colour changes within it, or a shell has broken the line itself. */
export function withoutSecrets(drawn: string, secrets: string[]): string {
  if (secrets.length === 0) return drawn
  // Text and what lies between it alternate.
  const parts = drawn.split(/(\r\n|\x1b\[[\d;:]*[A-Za-z])/)
  const hide = (shown: string, secret: string): string => shown.replaceAll(secret, '•'.repeat(secret.length))
  const text = secrets.reduce(hide, parts.filter((_, at) => at % 2 === 0).join(''))
  let end = 0
  return parts.map((part, at) => (at % 2 === 0 ? text.slice(end, (end += part.length)) : part)).join('')
}
