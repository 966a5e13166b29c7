import { readdir } from 'node:fs/promises'
import * as z from 'zod'
import { readStored, writeStored } from '../../storage/stored-file.ts'
import { call, refusalIn, type ServedIndex } from '../app-server/thread-calls.ts'
import type { Home } from '../home/home.ts'
import { idsInName, walkHistory } from '../index/history.ts'
import { rolloutIdOf } from '../index/rollout-files.ts'
import { nameOf, type Thread } from '../index/threads.ts'
import { answeredIn, transcriptOffsets } from './traces.ts'

const earlierSchema = z.object({ conversations: z.array(z.string()), madeAt: z.number().default(0) })

const EARLIER = { file: 'earlier.json', schema: earlierSchema }
const GIVEN_NAMES = { file: 'given-names.json', schema: z.object({ names: z.record(z.string(), z.string()) }) }

/** The evidence of what was done on one stand-by. */
export interface Work {
  home: Home
  folder: string
  /** The conversations that had a file when it was made. Null for a stand-by whose record has version 1. */
  earlier: Set<string> | null
  bytesRead: Map<string, number>
  answered: Set<string>
  /** The names that Tender has copied onto it, which the hand-back must not take for the user's renamings. */
  givenNames: Record<string, string>
  /** When it was made, or 0 if that is not known. Only names go by it, since a clock can step either way. */
  madeAt: number
}

/** Notes which conversations have a file as a stand-by is made, to tell later what was begun on it. */
export async function noteEarlier(home: Home, folder: string): Promise<void> {
  const { host, path } = home
  const ids: string[] = []
  await walkHistory(
    // A conversation that is missed counts as worked on, which errs on the safe side.
    (folder) => readdir(host.outsidePath(host.path.join(path, folder)), { withFileTypes: true }).catch(() => []),
    (_, { name }) => name.startsWith('rollout-') && ids.push(...idsInName(name).slice(0, 1)),
  )
  await writeStored(pathIn(home, folder, EARLIER), EARLIER, { conversations: ids, madeAt: Date.now() })
}

/** Gives a conversation its name on a stand-by. Codex then makes none up, so any other name there is the user's. */
export async function giveName(
  home: Home,
  index: ServedIndex,
  folder: string,
  id: string,
  name: string,
): Promise<void> {
  if (nameOf(await index.threads.get(id)) !== null) return
  await call(index.server, 'name/set', id, { name }).catch(refusalIn)
  if (nameOf(await index.threads.get(id)) === null) return
  const names = { ...(await readGivenNames(home, folder)), [id]: name }
  await writeStored(pathIn(home, folder, GIVEN_NAMES), GIVEN_NAMES, { names })
}

export async function madeAtOf(home: Home, folder: string): Promise<number> {
  const stored = await readStored(pathIn(home, folder, EARLIER), EARLIER)
  return stored.kind === 'found' ? stored.value.madeAt : 0
}

export async function readWork(home: Home, folder: string): Promise<Work> {
  const [stored, bytesRead, answered, givenNames] = await Promise.all([
    readStored(pathIn(home, folder, EARLIER), EARLIER),
    transcriptOffsets(home, folder),
    answeredIn(home, folder),
    readGivenNames(home, folder),
  ])
  const noted = stored.kind === 'found' ? stored.value : null
  const earlier = noted && new Set(noted.conversations)
  return { home, folder, earlier, madeAt: noted?.madeAt ?? 0, bytesRead, answered, givenNames }
}

/** Whether a conversation in the stand-by's index was begun, opened or continued there, and not merely listed. */
export function showsWorkOn({ earlier, bytesRead, answered }: Work, { id, rollout_path }: Thread): boolean {
  return earlier?.has(id) === false || answered.has(id) || bytesRead.has(id) || bytesRead.has(rolloutIdOf(rollout_path))
}

async function readGivenNames(home: Home, folder: string): Promise<Work['givenNames']> {
  const stored = await readStored(pathIn(home, folder, GIVEN_NAMES), GIVEN_NAMES)
  return stored.kind === 'found' ? stored.value.names : {}
}

function pathIn({ host }: Home, folder: string, { file }: { file: string }): string {
  return host.outsidePath(host.path.join(folder, file))
}
