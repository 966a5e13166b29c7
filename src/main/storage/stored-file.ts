import { linkSync, readFileSync } from 'node:fs'
import { readFile, rm, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { writeFile } from 'atomically'
import pLimit from 'p-limit'
import * as z from 'zod'
import { codeOf, messageOf } from '../../shared/errors.ts'
import { namesIn } from './folders.ts'
import { currentVersion, type Format, isObject, type JsonObject, migrate, versionOf } from './format.ts'
import { parseJson, problemsIn } from './problems.ts'

/** A draft names no writer, so only its age tells that a crash left it. A write takes milliseconds. */
const ABANDONED_DRAFT_MS = 3_600_000

const READS_AT_ONCE = 8

export type Stored<T> =
  | { kind: 'found'; value: T }
  | { kind: 'missing' }
  | { kind: 'newer' | 'damaged' | 'unreadable'; cause: string }

/** Reads a file of any earlier version as the current one. One bad value makes it `damaged`. Writes nothing. */
export function readStored<T>(path: string, format: Format<T>): Promise<Stored<T>> {
  return readWith(path, format, parseJson, (json) => format.schema.parse(json))
}

/** Reads each `ID.json` in a folder of records. */
export async function readAllStored<T>(folder: string, format: Format<T>): Promise<(Stored<T> & { id: string })[]> {
  const ids = (await namesIn(folder)).flatMap((name) => /^(.*)\.json$/.exec(name)?.[1] ?? [])
  return pLimit(READS_AT_ONCE).map(ids, async (id) => ({
    id,
    ...(await readStored(join(folder, `${id}.json`), format)),
  }))
}

/** Reads and migrates a file, with the caller's own ways to parse its text and to check its contents. */
export async function readWith<T>(
  path: string,
  format: Format<unknown>,
  parse: (text: string) => unknown,
  check: (json: JsonObject, text: string) => T,
): Promise<Stored<T>> {
  let bytes: Buffer
  try {
    bytes = await readFile(path)
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return { kind: 'missing' }
    return { kind: 'unreadable', cause: `${path} cannot be read: ${messageOf(error)}` }
  }
  const newer = { kind: 'newer', cause: `${path} was written by a newer Tender` } as const
  let isNewer = false
  let text = ''
  try {
    text = new TextDecoder().decode(bytes)
    const json = parse(text)
    if (!isObject(json)) throw new Error('It holds no JSON object.')
    isNewer = versionOf(json, format) > currentVersion(format)
    return isNewer && !format.frozen ? newer : { kind: 'found', value: check(migrate(json, format), text) }
  } catch (error) {
    const problem = error instanceof z.ZodError ? error.issues.map(problemsIn(text)).join('\n') : messageOf(error)
    return isNewer ? newer : { kind: 'damaged', cause: `${path} is damaged: ${problem}` }
  }
}

export function serialize(format: Format<unknown>, value: object): string {
  return `${JSON.stringify({ version: currentVersion(format), ...value }, null, 2)}\n`
}

/** Writes a stored file atomically and durably, and makes its folder. Writes to one path land in call order. */
export async function writeStored<T extends object>(path: string, format: Format<T>, value: T): Promise<void> {
  if (currentVersion(format) > 1) backUpEarlierVersion(path, format, JSON.parse)
  return writeText(path, serialize(format, value))
}

export function writeText(path: string, text: string): Promise<void> {
  return writeFile(path, text, { mode: 0o600 })
}

/**
 * Keeps a file of an earlier version as `NAME.vN.bak`, unless there is such a backup already. It is synchronous, so
 * that writes keep their order, and a hard link, which needs no space and is whole or not there.
 */
export function backUpEarlierVersion(path: string, format: Format<unknown>, parse: (text: string) => unknown): void {
  let version: number
  try {
    version = versionOf(parse(new TextDecoder().decode(readFileSync(path))) as JsonObject, format)
  } catch {
    // It is missing or damaged, and so was never migrated.
    return
  }
  try {
    if (version < currentVersion(format)) linkSync(path, backupOf(path, version))
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error
  }
}

/** Removes a record whose time is over, with its backups. */
export async function removeStored(path: string, format: Format<unknown>): Promise<void> {
  for (let version = 1; version < currentVersion(format); version++) await rm(backupOf(path, version), { force: true })
  await rm(path, { force: true })
}

/** Removes what a crash in the middle of `writeStored` has left in a folder. */
export async function removeAbandonedDrafts(folder: string): Promise<void> {
  for (const name of await namesIn(folder)) {
    const draft = /\.json\.tmp-\w+$/.test(name) && (await stat(join(folder, name)).catch(() => null))
    if (draft && Date.now() - draft.mtimeMs > ABANDONED_DRAFT_MS) await rm(join(folder, name), { force: true })
  }
}

function backupOf(path: string, version: number): string {
  return `${path}.v${version}.bak`
}
