// Tells from a conversation's bytes whether Codex can read it. The reads are synchronous, for a worker thread.
import { isUtf8 } from 'node:buffer'
import { closeSync, fstatSync, openSync, readSync } from 'node:fs'
import type { FileFault } from '../../../shared/codex/findings.ts'
import { codeOf } from '../../../shared/errors.ts'
import { firstWordsIn, metadataIn } from './conversation-lines.ts'
import { idsInName, listHistory } from './history.ts'

/** Holds the first line, which has the model's instructions, nearly always. */
const END_BYTES = 32 * 1024
const CHUNK_BYTES = 1024 * 1024

/** One call reads whole files up to this total, and after that only their ends. */
const WHOLE_BUDGET_BYTES = 256e6

const ZSTD_MAGIC = Buffer.from([0x28, 0xb5, 0x2f, 0xfd])
const BYTE_ORDER_MARK = Buffer.from('\ufeff')

const chunk = Buffer.allocUnsafe(CHUNK_BYTES)

export interface FileFacts {
  /** Relative to the home. */
  file: string
  fault: FileFault | null
  /** The conversation's id by its own first line. */
  id: string | null
  /** The id in the name of the file that holds a fork's earlier turns. */
  baseId: string | null
  /** The user's first message, empty if it has no text. Null if nothing was ever said. */
  firstWords: string | null
}

export interface HistoryFaults {
  unreadable: { file: string; fault: FileFault }[]
  /** Forks whose earlier turns were in a file that is gone. */
  orphans: string[]
}

/** Reads the given files, whole as far as the budget allows. One that has gone is left out. */
export function examineFiles(home: string, files: string[]): FileFacts[] {
  let budget = WHOLE_BUDGET_BYTES
  return files.flatMap(
    (file) =>
      withFile(home, file, (descriptor, size) => {
        const whole = size <= budget
        if (whole) budget -= size
        return factsOf(file, descriptor, size, whole)
      }) ?? [],
  )
}

/** Reads the two ends of every file. To read all of a history can take minutes. */
export async function findFileFaults(home: string): Promise<HistoryFaults> {
  const files = (await listHistory(home)).map(({ path }) => path)
  const present = new Set(files.map((file) => idsInName(file).at(-1)))
  const faults: HistoryFaults = { unreadable: [], orphans: [] }
  for (const file of files.sort()) {
    const facts = withFile(home, file, (descriptor, size) => factsOf(file, descriptor, size, false))
    if (facts?.fault) faults.unreadable.push({ file, fault: facts.fault })
    else if (facts?.baseId && !present.has(facts.baseId)) faults.orphans.push(file)
  }
  return faults
}

function withFile(home: string, file: string, use: (descriptor: number, size: number) => FileFacts): FileFacts | null {
  let descriptor: number | undefined
  try {
    descriptor = openSync(`${home}/${file}`, 'r')
    return use(descriptor, fstatSync(descriptor).size)
  } catch (error) {
    return codeOf(error) === 'ENOENT' ? null : faultOnly(file, 'no-access')
  } finally {
    if (descriptor !== undefined) closeSync(descriptor)
  }
}

function factsOf(file: string, descriptor: number, size: number, whole: boolean): FileFacts {
  let head = read(descriptor, 0, whole ? CHUNK_BYTES : END_BYTES)
  if (head.length === 0) return faultOnly(file, 'empty')
  if (head.every((byte) => byte === 0)) return faultOnly(file, 'zeros')
  // To decompress every old conversation would take too long, so its header has to do.
  if (file.endsWith('.zst')) return faultOnly(file, head.subarray(0, 4).equals(ZSTD_MAGIC) ? null : 'no-metadata')
  if (head.subarray(0, 3).equals(BYTE_ORDER_MARK)) return faultOnly(file, 'byte-order-mark')
  if (head.length < size && !head.includes('\n', 1)) head = read(descriptor, 0, CHUNK_BYTES)

  const metadata = metadataIn(head, head.length >= size)
  if (metadata === null) return faultOnly(file, 'no-metadata')
  const { id, baseId, skipsBadText } = metadata
  const firstWords = (whole ? firstWordsIn(head) : null) ?? (baseId || head.length < size ? '' : null)
  const readable = skipsBadText || isText(descriptor, head, size, whole)
  return { file, fault: readable ? null : 'not-utf-8', id, baseId, firstWords }
}

function isText(descriptor: number, head: Buffer, size: number, whole: boolean): boolean {
  let [bytes, position] = [head, 0]
  while (position + bytes.length < size && bytes.length > 4) {
    // A read may end within a character, which the next one then takes again.
    const end = characterStart(bytes, bytes.length - 1, -1)
    if (!isUtf8(bytes.subarray(0, end))) return false
    const next = position + end
    position = whole ? next : Math.max(next, size - END_BYTES)
    bytes = read(descriptor, position, Math.min(CHUNK_BYTES, size - position))
    if (position > next) return isUtf8(bytes.subarray(characterStart(bytes, 0, 1)))
  }
  return isUtf8(bytes)
}

/** Finds where a UTF-8 character begins. A character has at most three bytes of the form 10xxxxxx after its first. */
function characterStart(bytes: Buffer, from: number, step: 1 | -1): number {
  let at = from
  while (Math.abs(at - from) < 3 && ((bytes[at] ?? 0) & 0xc0) === 0x80) at += step
  return at
}

/** The result lasts until the next read. */
function read(descriptor: number, position: number, length: number): Buffer {
  return chunk.subarray(0, readSync(descriptor, chunk, 0, length, position))
}

function faultOnly(file: string, fault: FileFault | null): FileFacts {
  return { file, fault, id: null, baseId: null, firstWords: '' }
}
