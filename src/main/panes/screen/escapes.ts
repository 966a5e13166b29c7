/** Undoes what a program that ended abruptly may have left on: the alternate screen, the mouse, colours, the cursor. */
export const FRESH_LINE = '\x18\x1b7\x1b[?1047l\x1b[?1000;1002;1003;1006l\x1b[r\x1b8\x1b[!p\x1b[20l\x1b]8;;\x07\r\n'

/** Gives the palette, the foreground, the background and the cursor the theme's colours again. */
export const THEME_COLOURS = '\x1b]104\x07\x1b]110\x07\x1b]111\x07\x1b]112\x07'

/** An escape, a control sequence or a string, up to where it would need one more character. */
const UNFINISHED = /^\x1b(?:[ -/]*|\[[0-?]*[ -/]*|[\]P^_X][^\x07\x18\x1a\x1b\x9c]*\x1b?)$/

/** A longer sequence, such as an image, is passed on in parts. */
const LONGEST_SEQUENCE = 65_536

/** Where an escape sequence begins that the text ends in the middle of. The text's length if there is none. */
export function startOfUnfinishedEscape(text: string, longest = LONGEST_SEQUENCE): number {
  // A string ends in `ESC \`, so a last ESC may belong to the one before it.
  const last = text.lastIndexOf('\x1b')
  const candidates = last === text.length - 1 && last > 0 ? [text.lastIndexOf('\x1b', last - 1), last] : [last]
  const isUnfinished = (at: number): boolean => at >= 0 && text.length - at < longest && UNFINISHED.test(text.slice(at))
  return candidates.find(isUnfinished) ?? text.length
}
