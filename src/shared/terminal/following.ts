// How the page's terminal follows a pane's screen, which lives in the main process.
import type { IParser } from '@xterm/headless'
import type { Size } from '../panes.ts'

export const SCROLLBACK_LINES = 10_000

/** Text to parse, or a new size. Two terminals that are given the same updates in the same order show the same. */
export type Update = string | Size

/** How far a terminal has followed. A new one starts at `UNSEEN`. */
export interface FollowPosition {
  position: number
  /** It has skipped ahead in a flood, and has the screen without the scrollback. */
  isPartial: boolean
}

export const UNSEEN: FollowPosition = { position: 0, isPartial: false }

export interface Followed extends FollowPosition {
  updates: Update[]
  /** The updates begin by resetting the terminal. */
  isSnapshot: boolean
}

/** The palette, the foreground, the background and the cursor. */
export const COLOUR_CODES = [4, 10, 11, 12]

/** Keeps a following terminal from answering queries, since the pane's screen has answered them. */
export function leaveQueriesUnanswered(parser: IParser): void {
  for (const prefix of [undefined, '>']) parser.registerCsiHandler({ prefix, final: 'c' }, () => true)
  for (const prefix of [undefined, '?']) {
    parser.registerCsiHandler({ prefix, final: 'n' }, () => true)
    parser.registerCsiHandler({ prefix, intermediates: '$', final: 'p' }, () => true)
  }
  parser.registerCsiHandler({ prefix: '>', final: 'q' }, () => true)
  parser.registerDcsHandler({ intermediates: '$', final: 'q' }, () => true)
  for (const code of COLOUR_CODES) parser.registerOscHandler(code, (text) => text.includes('?'))
}
