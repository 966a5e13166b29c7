// Reads the lines of a file of any size in bounded memory. The reads block, so this is for a worker thread.
import { closeSync, openSync, readSync } from 'node:fs'
import { setImmediate as yieldToOtherCalls } from 'node:timers/promises'
import { Decompress } from 'fzstd'

/** Holds a prompt with several pasted images. A longer line is skipped. */
export const LONGEST_LINE_BYTES = 32 * 1024 * 1024

/** Most files are small, and much that is asked for is in the first line. */
const FIRST_CHUNK_BYTES = 64 * 1024
const CHUNK_BYTES = 1024 * 1024

/** Compressed bytes may stand for thousands of times as many. */
const COMPRESSED_CHUNK_BYTES = 4096

const NEWLINE = 0x0a

export interface Line {
  bytes: Buffer
  /** The offsets of its first byte and of the next line's. Those of a compressed file count what it expands to. */
  start: number
  end: number
}

/**
 * The lines between two offsets, a chunk's worth at a time. A last line with no newline is given once it is whole JSON,
 * since the agent may be in the middle of writing it.
 */
export async function* linesIn(file: string, from = 0, to = Infinity): AsyncGenerator<Line[]> {
  let [start, position, yieldedAt] = [from, from, from]
  let begun: Buffer[] = []
  for (const chunk of file.endsWith('.zst') ? expandedChunks(file, from, to) : chunks(file, from, to)) {
    const lines: Line[] = []
    let at = 0
    for (let newline; (newline = chunk.indexOf(NEWLINE, at)) >= 0; at = newline + 1) {
      const [rest, end] = [chunk.subarray(at, newline), position + newline + 1]
      const isKept = end - start <= LONGEST_LINE_BYTES
      lines.push({
        bytes: !isKept ? Buffer.alloc(0) : begun.length ? Buffer.concat([...begun, rest]) : rest,
        start,
        end,
      })
      begun = []
      start = end
    }
    position += chunk.length
    if (position - start > LONGEST_LINE_BYTES) begun = []
    else if (at < chunk.length) begun.push(chunk.subarray(at))
    if (lines.length > 0) yield lines
    if (position - yieldedAt >= CHUNK_BYTES) yieldedAt = await yieldToOtherCalls(position)
  }
  const bytes = Buffer.concat(begun)
  if (jsonOf(bytes) !== undefined) yield [{ bytes, start, end: position }]
}

/** Undefined for a line that is not a JSON object. */
export function jsonOf(line: Buffer): object | undefined {
  const text = line.toString().trim()
  if (!text.startsWith('{')) return undefined
  try {
    return JSON.parse(text) as object
  } catch {
    return undefined
  }
}

/** What the first line of a file holds. */
export async function firstLineOf(file: string): Promise<object | undefined> {
  for await (const lines of linesIn(file, 0, LONGEST_LINE_BYTES)) {
    const first = lines.find(({ bytes }) => bytes.length > 1)
    if (first) return jsonOf(first.bytes)
  }
  return undefined
}

export function* chunks(file: string, from: number, to: number, most = CHUNK_BYTES): Generator<Buffer> {
  const descriptor = openSync(file, 'r')
  try {
    for (let position = from; position < to;) {
      const chunk = Buffer.allocUnsafe(Math.min(to - position, most, position === from ? FIRST_CHUNK_BYTES : most))
      const length = readSync(descriptor, chunk, 0, chunk.length, position)
      if (length > 0) yield chunk.subarray(0, length)
      if (length === 0) return
      position += length
    }
  } finally {
    closeSync(descriptor)
  }
}

function* expandedChunks(file: string, from: number, to: number): Generator<Buffer> {
  const expanded: Buffer[] = []
  const decoder = new Decompress((bytes) => void expanded.push(Buffer.from(bytes)))
  let position = 0
  for (const chunk of chunks(file, 0, Infinity, COMPRESSED_CHUNK_BYTES)) {
    decoder.push(chunk)
    for (const bytes of expanded.splice(0)) {
      yield bytes.subarray(Math.max(0, from - position), to - position)
      position += bytes.length
      if (position >= to) return
    }
  }
  // Throws if the file was cut short.
  decoder.push(new Uint8Array(0), true)
}
