import { readdir } from 'node:fs/promises'
import * as z from 'zod'
import { readStored, writeStored } from '../../storage/stored-file.ts'
import { idsInName, walkHistory } from '../index/history.ts'
import type { Home } from '../home/home.ts'
import { rolloutIdOf } from '../index/rollout-files.ts'
import type { Thread } from '../index/threads.ts'
import { readGivenNames } from './given-names.ts'
import { Traces } from './traces.ts'

const EARLIER = { schema: z.object({ conversations: z.array(z.string()), madeAt: z.number().default(0) }) }

/** The evidence of what was done on one stand-by. */
export interface Work {
  traces: Traces
  /** The conversations that had a file when it was made. Null for a stand-by whose record has version 1. */
  earlier: Set<string> | null
  bytesRead: Map<string, number>
  answered: Set<string>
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
  await writeStored(earlierPath(home, folder), EARLIER, { conversations: ids, madeAt: Date.now() })
}

export async function readWork(home: Home, folder: string): Promise<Work> {
  const traces = new Traces(home, folder)
  const [stored, bytesRead, answered, givenNames] = await Promise.all([
    readStored(earlierPath(home, folder), EARLIER),
    traces.bytesRead(),
    traces.answered(),
    readGivenNames(home, folder),
  ])
  const earlier = stored.kind === 'found' ? stored.value : null
  return {
    traces,
    earlier: earlier && new Set(earlier.conversations),
    madeAt: earlier?.madeAt ?? 0,
    bytesRead,
    answered,
    givenNames,
  }
}

/** Whether a conversation in the stand-by's index was begun, opened or continued there, and not merely listed. */
export function showsWorkOn({ earlier, bytesRead, answered }: Work, { id, rollout_path }: Thread): boolean {
  return earlier?.has(id) === false || answered.has(id) || bytesRead.has(id) || bytesRead.has(rolloutIdOf(rollout_path))
}

function earlierPath({ host }: Home, folder: string): string {
  return host.outsidePath(host.path.join(folder, 'earlier.json'))
}
