// Reads a conversation that an agent appends to a file of JSON lines: from a cursor, from its tail, and past its rewinds.
// What the lines mean is the agent's `LineFormat`.
import { createHash } from 'node:crypto'
import { statSync } from 'node:fs'
import { Draft, NO_NOTES, type Notes, parseCursor } from './draft.ts'
import { chunks, jsonOf, type Line, linesIn } from './file-lines.ts'
import type { Batch, ListedConversation, ReadOptions } from './reader.ts'

/** Raise it when a format gives other entries for the same lines, so that stored cursors read from the start again. */
const CURSOR_VERSION = 2

/** A batch holds the entries of about this much of a file. */
const BATCH_BYTES = 1024 * 1024

/** Enough of a line to tell its kind. */
const HEAD_BYTES = 400

/** The bytes before a cursor that must be unchanged for a file to count as appended to. */
const SEAM_BYTES = 256

/** How far a read of the tail looks for the first prompt. */
const OPENING_BYTES = 4 * 1024 * 1024

/** From the offset of a first line up to that of the line after the last. */
export type Range = [from: number, to: number]

export interface LineFormat<State> {
  /** What it remembers from line to line. It is stored in the cursor, so it is small, and plain JSON. */
  initialState(): State
  /** Whether a line that begins so holds nothing of use. Most bytes are tools' output, which this saves parsing. */
  skips?(head: string, state: State): boolean
  /** Takes what holds of the whole conversation, such as its name, even from a line that was rewound. */
  note?(line: object, notes: Notes): void
  /** Whether this line may take back earlier ones. `findRewound` then decides. */
  mayRewind(line: object, state: State): boolean
  /** The lines that are not on the current branch, in order. */
  findRewound(lines: AsyncIterable<Line[]>): Promise<Range[]>
  read(line: object, draft: Draft, state: State): void
  /** Called at the end of what has been written so far. */
  finish?(draft: Draft, state: State): void
}

export interface JsonLog<State> {
  format: LineFormat<State>
  /** As Tender's own process reaches it. */
  file: string
  /** Called only for a read from the start. */
  open?(): Promise<Opening<State>>
}

export interface FilePart {
  file: string
  bytes: number
}

export interface Opening<State> {
  notes?: Partial<Notes>
  state?: Partial<State>
  /** The beginnings of other files that come before this one, oldest first. */
  earlier?: FilePart[]
}

interface Rewinds {
  rewound: Range[]
  /** Where the last search for them ended. Null once lines were left out, after which there is none. */
  searchedTo: number | null
}

/** Offsets count from the start of `file`, so those of the earlier files are negative. */
interface Place<State> extends Rewinds {
  version: number
  offset: number
  earlier: FilePart[]
  state: State
}

interface Cursor<State> extends Place<State> {
  size: number
  modifiedAt: number
  seam: string
}

/** Adds a range that ends after all the others, and takes in those that it covers or touches. */
export function addRange(ranges: Range[], [from, to]: Range): void {
  let start = from
  while ((ranges.at(-1)?.[1] ?? -1) >= start) start = Math.min(start, ranges.pop()?.[0] ?? start)
  ranges.push([start, to])
}

export async function* readJsonLog<State>(
  log: JsonLog<State>,
  listed: ListedConversation,
  { cursor, tailBytes = Infinity }: ReadOptions = {},
): AsyncGenerator<Batch> {
  const { format, file } = log
  const { size, mtimeMs: modifiedAt, ino } = statSync(file)
  const isCompressed = file.endsWith('.zst')
  const end = isCompressed ? Number.MAX_SAFE_INTEGER : size
  const seamAt = (offset: number): string => `${ino}:${digestBefore(file, isCompressed ? size : offset)}`
  const batch = (): Batch => draft.batch({ ...place, size, modifiedAt, seam: seamAt(place.offset) }, listed)

  async function begin({ rewound, searchedTo }: Rewinds): Promise<[Place<State>, Draft]> {
    const { notes, state, earlier = [] } = (await log.open?.()) ?? {}
    const offset = -earlier.reduce((sum, { bytes }) => sum + bytes, 0)
    const place = {
      version: CURSOR_VERSION,
      offset,
      earlier,
      rewound,
      searchedTo,
      state: { ...format.initialState(), ...state },
    }
    return [place, new Draft({ ...NO_NOTES, ...notes }, true)]
  }

  const stored = parseCursor<Cursor<State>>(cursor, CURSOR_VERSION)
  const hasOnlyGrown = stored && (size > stored.size || (size === stored.size && modifiedAt === stored.modifiedAt))
  const resumes = hasOnlyGrown && stored.seam === seamAt(stored.offset)
  let [place, draft]: [Place<State>, Draft] = resumes
    ? [stored, new Draft(stored.notes, false)]
    : await begin({ rewound: [], searchedTo: 0 })

  if (!resumes && !isCompressed && size - place.offset > tailBytes) {
    const [tail, limit] = [size - tailBytes, place.offset + OPENING_BYTES]
    const state = structuredClone(place.state)
    for await (const lines of linesOf(file, place, Math.min(tail, limit))) {
      for (const line of lines) take(format, jsonIfUseful(format, line, state), draft, state)
      if (draft.notes.firstPrompt !== null) break
    }
    draft.takeEntries()
    // The line that this cuts is no JSON, and so is skipped.
    place = { ...place, offset: tail, searchedTo: null }
  }

  reading: for (;;) {
    let [batchedAt, nextRange] = [place.offset, 0]
    for await (const lines of linesOf(file, place, end)) {
      for (const line of lines) {
        const json = jsonIfUseful(format, line, place.state)
        if (json && line.start >= (place.searchedTo ?? Infinity) && format.mayRewind(json, place.state)) {
          const found = await searchForRewinds(format, file, end)
          if (String(before(found.rewound, line.start)) !== String(before(place.rewound, line.start))) {
            ;[place, draft] = await begin(found)
            continue reading
          }
          ;[place, nextRange] = [{ ...place, ...found }, 0]
        }
        while ((place.rewound[nextRange]?.[1] ?? Infinity) <= line.start) nextRange++
        if (line.start < (place.rewound[nextRange]?.[0] ?? Infinity)) take(format, json, draft, place.state)
        else if (json) format.note?.(json, draft.notes)
        place.offset = line.end
      }
      if (place.offset - batchedAt < BATCH_BYTES) continue
      batchedAt = place.offset
      yield batch()
    }
    format.finish?.(draft, place.state)
    yield batch()
    return
  }
}

/** A last line that is half written does not count as searched. */
async function searchForRewinds<State>(format: LineFormat<State>, file: string, end: number): Promise<Rewinds> {
  let searchedTo = 0
  async function* noted(): AsyncGenerator<Line[]> {
    for await (const lines of linesIn(file, 0, end)) {
      searchedTo = lines.at(-1)?.end ?? searchedTo
      yield lines
    }
  }
  return { rewound: await format.findRewound(noted()), searchedTo }
}

function jsonIfUseful<State>(format: LineFormat<State>, { bytes }: Line, state: State): object | undefined {
  return format.skips?.(bytes.toString('latin1', 0, HEAD_BYTES), state) ? undefined : jsonOf(bytes)
}

function take<State>(format: LineFormat<State>, json: object | undefined, draft: Draft, state: State): void {
  if (!json) return
  format.note?.(json, draft.notes)
  format.read(json, draft, state)
}

/** The lines from a place on, through what is left of the earlier files. */
async function* linesOf(file: string, { earlier, offset }: Place<unknown>, end: number): AsyncGenerator<Line[]> {
  let base = -earlier.reduce((sum, { bytes }) => sum + bytes, 0)
  for (const part of [...earlier, { file, bytes: Infinity }]) {
    const [from, to, shift] = [Math.max(0, offset - base), Math.min(part.bytes, end - base), base]
    if (from < to)
      for await (const lines of linesIn(part.file, from, to))
        yield shift === 0 ? lines : lines.map((line) => ({ ...line, start: line.start + shift, end: line.end + shift }))
    base += part.bytes
  }
}

function before(ranges: Range[], offset: number): Range[] {
  return ranges.filter(([from]) => from < offset).map(([from, to]) => [from, Math.min(to, offset)])
}

function digestBefore(file: string, offset: number): string {
  const hash = createHash('sha1')
  for (const chunk of chunks(file, Math.max(0, offset - SEAM_BYTES), offset)) hash.update(chunk)
  return hash.digest('base64url').slice(0, 12)
}
