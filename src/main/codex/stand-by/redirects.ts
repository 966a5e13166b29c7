// A rewound conversation is resumed as its fork, until the user goes on with the original.
import { join } from 'node:path'
import * as z from 'zod'
import type { Home } from '../home/home.ts'
import { isCompressed, rolloutIdOf, rolloutsByConversation } from '../index/rollout-files.ts'
import { statOf } from '../home/host-files.ts'
import { isObject, type JsonObject } from '../../storage/format.ts'
import { readStored, writeStored } from '../../storage/stored-file.ts'
import { Traces } from './traces.ts'

/** The original as the hand-back left it. */
const originalSchema = z.union([
  /** The length of each of its files, by rollout id. */
  z.object({ bytes: z.record(z.string(), z.number()) }),
  /** What version 1 of the format holds. It is only ever compared for equality. */
  z.object({ modifiedAt: z.number().nullable() }),
])

const schema = z.object({ forks: z.record(z.string(), z.object({ to: z.string(), original: originalSchema })) })

const REDIRECTS = { schema, migrations: [nestOriginals] }

/** The caller holds the hand-back's lock. */
export async function addRedirect(folder: string, home: Home, from: string, to: string): Promise<void> {
  const bytes = await lengthsOf(home, (await rolloutsByConversation(home)).get(from) ?? [])
  const forks = { ...(await read(folder)), [from]: { to, original: { bytes } } }
  await writeStored(pathIn(folder), REDIRECTS, { forks })
}

/** Goes by the files, so that it also serves while the real index is not ready. */
export async function followRedirects(folder: string, home: Home, id: string): Promise<string> {
  const redirect = (await read(folder))[id]
  if (!redirect) return id
  const files = await rolloutsByConversation(home)
  const stands = files.has(redirect.to) && !(await hasGrown(home, files.get(id) ?? [], redirect.original))
  return stands ? followRedirects(folder, home, redirect.to) : id
}

export async function wasForked(folder: string, id: string): Promise<boolean> {
  return id in (await read(folder))
}

async function hasGrown(home: Home, paths: string[], original: z.infer<typeof originalSchema>): Promise<boolean> {
  if ('bytes' in original) {
    return Object.entries(await lengthsOf(home, paths)).some(([rollout, now]) => now > (original.bytes[rollout] ?? -1))
  }
  const stats = await Promise.all(paths.map((path) => statOf(home, path)))
  return paths.length > 0 && !stats.some((found) => found?.mtimeMs === original.modifiedAt)
}

/** The length of a compressed file is taken from the real index, which has read all that was added through it. */
async function lengthsOf(home: Home, paths: string[]): Promise<Record<string, number>> {
  const traces = new Traces(home, home.sqliteHome)
  const bytesRead = paths.some(isCompressed) ? await traces.bytesRead().catch(() => null) : null
  const lengths: Record<string, number> = {}
  for (const path of paths) {
    const rollout = rolloutIdOf(path)
    lengths[rollout] = (isCompressed(path) ? bytesRead?.get(rollout) : (await statOf(home, path))?.size) ?? 0
  }
  return lengths
}

function nestOriginals({ forks }: JsonObject): JsonObject {
  if (!isObject(forks)) return { forks }
  const nest = (fork: unknown): unknown =>
    isObject(fork) ? { to: fork.to, original: { modifiedAt: fork.modifiedAt } } : fork
  return { forks: Object.fromEntries(Object.entries(forks).map(([from, fork]) => [from, nest(fork)])) }
}

async function read(folder: string): Promise<z.infer<typeof schema>['forks']> {
  const stored = await readStored(pathIn(folder), REDIRECTS)
  if ('cause' in stored) throw new Error(stored.cause)
  return stored.kind === 'found' ? stored.value.forks : {}
}

function pathIn(folder: string): string {
  return join(folder, 'forks.json')
}
