// Cuts the last thing that a program has drawn out of its screen, for the user to read elsewhere.
import type { VisibleScreen } from './screen/visible-screen.ts'

/** A rule across the screen, or the top of an outer frame. */
const TOP_EDGE = /^ ?[─╭]─{9}/
const CHOICE = /^[\s│›❯●▶>]*\d+\. /

/** Fewer rows than these are only a dialog's hints, or a prompt. */
const LEAST_ROWS = 4

/** The rows from the last rule or wide gap on, which is where agents begin a dialog. Frames are left out. */
export function lastBlockOn({ rows }: Pick<VisibleScreen, 'rows'>): string {
  const lines = rows.map((row) => row.replace(/[\u2500-\u259f]/g, ' ').trimEnd())
  const filled = lines.flatMap((line, at) => (line ? at : []))
  const isBlank = (at: number): boolean => rows[at]?.trim() === ''
  const begins = (at: number): boolean =>
    !CHOICE.test(rows[at] ?? '') && (TOP_EDGE.test(rows[at - 1] ?? '') || followsGap(at))
  // A frame may have an empty row at its top.
  const followsGap = (at: number): boolean =>
    (isBlank(at - 1) && isBlank(at - 2)) ||
    (lines[at - 1] === '' && !isBlank(at - 1) && isBlank(at - 2) && isBlank(at - 3))
  const block = lines.slice(filled.slice(0, 1 - LEAST_ROWS).findLast(begins) ?? 0)
  const indent = Math.min(...block.filter(Boolean).map((line) => line.search(/\S/)))
  return block
    .map((line) => line.slice(indent).replace(/ {16,}/g, '    '))
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .replace(/^\n+|\n+$/g, '')
}
