import type { IBufferCellPosition, IBufferRange, ILink, ILinkProvider, Terminal } from '@xterm/xterm'
import { longestOf, pathMentionsIn } from '../../shared/terminal/path-mentions.ts'
import { act, call } from '../bridge.ts'
import type { LinkClicks } from './link-clicks.ts'

/** How far a path is followed into the rows above and below. */
const CELLS_AROUND = 400

/** xterm asks again whenever a program redraws, and a link that came back late would miss a click. */
const KEEP_ANSWER_MS = 1000

/** An answer of this age is renewed while it is still used. */
const RENEW_ANSWER_MS = 500

/** Makes links of the paths of files that exist. */
export class FileLinks implements ILinkProvider {
  readonly #paneId: string
  readonly #xterm: Terminal
  readonly #clicks: LinkClicks
  #last = { question: '', files: [] as (string | null)[], at: 0 }
  #asked = 0

  constructor(paneId: string, xterm: Terminal, clicks: LinkClicks) {
    this.#paneId = paneId
    this.#xterm = xterm
    this.#clicks = clicks
  }

  provideLinks(y: number, provide: (links: ILink[] | undefined) => void): void {
    const asked = ++this.#asked
    const { text, cells } = textAround(this.#xterm, y - 1)
    const [from, to] = [
      cells.findIndex(({ start }) => start.y === y),
      cells.findLastIndex(({ start }) => start.y === y) + 1,
    ]
    const mentions = pathMentionsIn(text, from, to)
    if (mentions.length === 0) return provide(undefined)

    const linksTo = (files: (string | null)[]): ILink[] =>
      longestOf(mentions.flatMap((mention, at) => (files[at] ? { ...mention, file: files[at] } : []))).map(
        ({ start, end, file, line, column }) => ({
          text: text.slice(start, end),
          range: { start: cells[start]?.start ?? NOWHERE, end: cells[end - 1]?.end ?? NOWHERE },
          ...this.#clicks.opening(() => act('pane.open-file', { paneId: this.#paneId, path: file, line, column })),
        }),
      )
    const paths = mentions.map(({ path }) => path)
    const question = JSON.stringify([y, paths])
    const ageMs = performance.now() - this.#last.at
    const isKnown = question === this.#last.question && ageMs < KEEP_ANSWER_MS
    // xterm shows no URL in the row until it has an answer from here, so one is given at once.
    provide(isKnown ? linksTo(this.#last.files) : undefined)
    if (isKnown && ageMs < RENEW_ANSWER_MS) return
    void call('pane.find-files', { paneId: this.#paneId, paths })
      .catch(() => [])
      .then((files) => {
        // xterm would take a late answer for that of the row which the mouse is on now.
        if (asked !== this.#asked) return
        const hasChanged = !isKnown || String(files) !== String(this.#last.files)
        this.#last = { question, files, at: performance.now() }
        if (hasChanged) provide(linksTo(files))
      })
  }
}

const NOWHERE: IBufferCellPosition = { x: 0, y: 0 }

/** The text of a row and its neighbours, and the cells of each of its UTF-16 units, which xterm counts from 1. */
function textAround({ buffer: { active }, cols }: Terminal, row: number): { text: string; cells: IBufferRange[] } {
  const reach = Math.ceil(CELLS_AROUND / cols)
  const cells: IBufferRange[] = []
  let text = ''
  const add = (characters: string, x: number, y: number, width = 1): void => {
    text += characters
    while (cells.length < text.length) cells.push({ start: { x: x + 1, y: y + 1 }, end: { x: x + width, y: y + 1 } })
  }
  for (let y = Math.max(0, row - reach); y <= row + reach; y++) {
    const line = active.getLine(y)
    if (!line) break
    const wraps = active.getLine(y + 1)?.isWrapped ?? false
    // A wide character that did not fit leaves an empty cell at the end of its row.
    let used = cols
    while (used > 0 && (wraps ? /^$/ : /^ ?$/).test(line.getCell(used - 1)?.getChars() ?? '')) used--
    for (let x = 0; x < used; x++) {
      const cell = line.getCell(x)
      if (cell?.getWidth()) add(cell.getChars() || ' ', x, y, cell.getWidth())
    }
    // Agents wrap their own text. No path goes on after a row that had room for it, and none holds a `|`.
    if (!wraps) add(used > cols / 2 ? '\n' : '|', used, y)
  }
  return { text, cells }
}
