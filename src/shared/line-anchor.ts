// Finds a line again after its file has been edited, by its text and its neighbours, as `patch` does. It needs no copy
// of the file, so it also works for edits that were made while Tender was not running.

const NEIGHBOURS = 6

/** Enough to tell two lines apart. */
const COMPARED_CHARACTERS = 200

export interface LineAnchor {
  /** Counted from 0. */
  line: number
  text: string
  /** Nearest first. */
  above: string[]
  below: string[]
  /** How many lines of the file had this text, and which of those it was. */
  twins: number
  ordinal: number
  /** The best fit that any of the others had, in each respect, or -1. */
  rivals: Fit
}

/** How well a line's neighbours match an anchor's: on each side, and together. */
interface Fit {
  above: number
  below: number
  score: number
}

type Neighbours = Pick<LineAnchor, 'above' | 'below'>

/** A file's lines as anchors compare them. A change of indentation loses no line. */
export function comparable(lines: string[]): string[] {
  return lines.map((line) => line.trim().slice(0, COMPARED_CHARACTERS))
}

/** `lines` are `comparable`. */
export function anchorAt(lines: string[], line: number): LineAnchor {
  const text = lines[line] ?? ''
  const around = neighboursOf(lines, line)
  const twins = placesOf(lines, text)
  const fits = twins.filter((at) => at !== line).map((at) => fitOf(around, neighboursOf(lines, at)))
  const best = (respect: keyof Fit): number => fits.reduce((most, fit) => Math.max(most, fit[respect]), -1)
  const rivals = { above: best('above'), below: best('below'), score: best('score') }
  return { line, text, ...around, twins: twins.length, ordinal: twins.indexOf(line), rivals }
}

/** Where the line is now, and how well its neighbours fit. Null if it is gone. `lines` are `comparable`. */
export function findAnchor(anchor: LineAnchor, lines: string[]): { line: number; score: number } | null {
  const twins = placesOf(lines, anchor.text).map((line) => ({ line, ...fitOf(anchor, neighboursOf(lines, line)) }))
  const sameInOrder = twins.length === anchor.twins ? twins[anchor.ordinal] : undefined
  const distance = ({ line }: { line: number }): number => Math.abs(line - (sameInOrder ?? anchor).line)
  const [best] = [...twins].sort((a, b) => b.score - a.score || distance(a) - distance(b))
  if (!best) return null
  const { rivals } = anchor
  const full = fitOf(anchor, anchor)
  if (twins.length < anchor.twins) {
    // The twin of a deleted line, such as the closing brace before it, inherits its neighbours on one side.
    const fits = (side: keyof Fit): boolean => best[side] > rivals[side] || best[side] === full[side]
    return best.score > rivals.score && fits('above') && fits('below') ? best : null
  }
  if (best.score > rivals.score) return best
  if (!sameInOrder) return best.score === full.score ? best : null
  return sameInOrder.score > 0 || full.score === 0 ? sameInOrder : null
}

/** The score of a line whose neighbours are all as they were. */
export function fullScoreOf(anchor: LineAnchor): number {
  return fitOf(anchor, anchor).score
}

function placesOf(lines: string[], text: string): number[] {
  const places: number[] = []
  for (let at = lines.indexOf(text); at >= 0; at = lines.indexOf(text, at + 1)) places.push(at)
  return places
}

function neighboursOf(lines: string[], line: number): Neighbours {
  return {
    above: lines.slice(Math.max(0, line - NEIGHBOURS), line).reverse(),
    below: lines.slice(line + 1, line + 1 + NEIGHBOURS),
  }
}

/** Two for each neighbour that is at its old distance, and one for each that is still near on the same side. */
function fitOf(earlier: Neighbours, now: Neighbours): Fit {
  const side = (was: string[], is: string[]): number =>
    was.reduce((sum, text, at) => sum + (text === '' ? 0 : text === is[at] ? 2 : is.includes(text) ? 1 : 0), 0)
  const [above, below] = [side(earlier.above, now.above), side(earlier.below, now.below)]
  return { above, below, score: above + below }
}
