// Which file of a rewound conversation continues which, and the redirects: one that was rewound on a stand-by is
// resumed as its fork, until the user goes on with the original.
import { join } from 'node:path'
import * as z from 'zod'
import type { Run } from '../../process/run.ts'
import { isObject, type JsonObject } from '../../storage/format.ts'
import { readStored, writeStored } from '../../storage/stored-file.ts'
import type { Home } from '../home/home.ts'
import { statOf } from '../home/host-files.ts'
import { isCompressed, readSessionMeta, rolloutIdOf, rolloutsByConversation } from '../index/rollout-files.ts'
import { StandByRecords } from './records.ts'
import { transcriptOffsets } from './traces.ts'

/** The original as the hand-back left it. */
const originalSchema = z.union([
  /** The length of each of its files, by rollout id. */
  z.object({ bytes: z.record(z.string(), z.number()) }),
  /** What version 1 of the format holds. It is only ever compared for equality. */
  z.object({ modifiedAt: z.number().nullable() }),
])

const schema = z.object({ forks: z.record(z.string(), z.object({ to: z.string(), original: originalSchema })) })

const REDIRECTS = { schema, migrations: [nestOriginals] }

/** For each file of a conversation, the file that it continues, if any. Both are rollout ids. */
export type Bases = Map<string, string | undefined>

export async function readBases(home: Home, files: string[]): Promise<Bases> {
  const bases: Bases = new Map()
  for (const path of files) bases.set(rolloutIdOf(path), (await readSessionMeta(home, path))?.history_base?.thread_id)
  return bases
}

/** Whether `later` is `earlier`, or came from it through rewinds. */
export function continues(bases: Bases, later: string, earlier: string): boolean {
  const lineage = new Set([later])
  for (const rollout of lineage) lineage.add(bases.get(rollout) ?? rollout)
  return lineage.has(earlier)
}

/** Records that `from` goes on as the fork `to`. The caller holds the hand-back's lock. */
export async function addRedirect(run: Run, home: Home, from: string, to: string): Promise<void> {
  const bytes = await lengthsOf(home, (await rolloutsByConversation(home)).get(from) ?? [])
  const forks = { ...(await readRedirects(run, home)), [from]: { to, original: { bytes } } }
  await writeStored(pathIn(run, home), REDIRECTS, { forks })
}

/** The id under which a conversation goes on. It reads only files, so it works while the real index is not ready. */
export async function followRedirects(run: Run, home: Home, id: string): Promise<string> {
  const redirect = (await readRedirects(run, home))[id]
  if (!redirect) return id
  const files = await rolloutsByConversation(home)
  const stands = files.has(redirect.to) && !(await hasGrown(home, files.get(id) ?? [], redirect.original))
  return stands ? followRedirects(run, home, redirect.to) : id
}

export async function wasForked(run: Run, home: Home, id: string): Promise<boolean> {
  return id in (await readRedirects(run, home))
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
  const bytesRead = paths.some(isCompressed) ? await transcriptOffsets(home, home.sqliteHome).catch(() => null) : null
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

async function readRedirects(run: Run, home: Home): Promise<z.infer<typeof schema>['forks']> {
  const stored = await readStored(pathIn(run, home), REDIRECTS)
  if ('cause' in stored) throw new Error(stored.cause)
  return stored.kind === 'found' ? stored.value.forks : {}
}

function pathIn(run: Run, home: Home): string {
  return join(new StandByRecords(run, home).folder, 'forks.json')
}
