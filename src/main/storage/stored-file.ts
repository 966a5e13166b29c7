import { readFile, rm, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { writeFile } from 'atomically'
import * as z from 'zod'
import { codeOf, messageOf } from '../../shared/errors.ts'
import { namesIn } from './folders.ts'

/** A draft names no writer, so only its age tells that a crash left it. A write takes milliseconds. */
const ABANDONED_DRAFT_MS = 3_600_000

export type Stored<T> =
  | { kind: 'found'; value: T }
  | { kind: 'missing' }
  | { kind: 'newer' | 'damaged' | 'unreadable'; cause: string }

/** One kind of Tender's own JSON files. `version` is added on writing and checked on reading. */
export interface Format<T> {
  version: number
  schema: z.ZodType<T>
}

const versioned = z.object({ version: z.number() })

export async function readStored<T>(path: string, format: Format<T>): Promise<Stored<T>> {
  let bytes: Buffer
  try {
    bytes = await readFile(path)
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return { kind: 'missing' }
    return { kind: 'unreadable', cause: `${path} cannot be read: ${messageOf(error)}` }
  }
  try {
    const json: unknown = JSON.parse(new TextDecoder().decode(bytes))
    if (versioned.parse(json).version > format.version) {
      return { kind: 'newer', cause: `${path} was written by a newer Tender` }
    }
    return { kind: 'found', value: format.schema.parse(json) }
  } catch (error) {
    const problem = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error)
    return { kind: 'damaged', cause: `${path} is damaged: ${problem}` }
  }
}

export function serialize<T extends object>(format: Format<T>, value: T): string {
  return `${JSON.stringify({ version: format.version, ...value }, null, 2)}\n`
}

/** Atomic and durable, and makes the folder if need be. Writes to one path land in the order of the calls. */
export function writeStored<T extends object>(path: string, format: Format<T>, value: T): Promise<void> {
  return writeFile(path, serialize(format, value), { mode: 0o600 })
}

/** Removes what a crash in the middle of `writeStored` has left in a folder. */
export async function removeAbandonedDrafts(folder: string): Promise<void> {
  for (const name of await namesIn(folder)) {
    const draft = /\.json\.tmp-\w+$/.test(name) && (await stat(join(folder, name)).catch(() => null))
    if (draft && Date.now() - draft.mtimeMs > ABANDONED_DRAFT_MS) await rm(join(folder, name), { force: true })
  }
}
