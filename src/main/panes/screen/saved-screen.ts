// The stored form of a pane's scrollback: JSON, compressed with gzip.
import { gunzipSync, gzipSync } from 'node:zlib'
import type { Size } from '../../../shared/panes.ts'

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
  const { version, size, text } = JSON.parse(String(gunzipSync(bytes))) as SavedScreen & {
    version: number
  }
  if (version !== VERSION) throw new Error('It was written by a newer Tender.')
  return { size, text }
}
