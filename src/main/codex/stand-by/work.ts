import type { Home } from '../home/home.ts'
import { rolloutIdOf } from '../index/rollout-files.ts'
import type { Thread } from '../index/threads.ts'
import { readEarlier } from './earlier.ts'
import { readGivenNames } from './given-names.ts'
import { Traces } from './traces.ts'

/** The evidence of what was done on one stand-by. */
export interface Work {
  traces: Traces
  earlier: Set<string> | null
  bytesRead: Map<string, number>
  answered: Set<string>
  givenNames: Record<string, string>
  /** When it was made, or 0 if that is not known. Only names go by it, since a clock can step either way. */
  madeAt: number
}

export async function readWork(home: Home, folder: string): Promise<Work> {
  const traces = new Traces(home, folder)
  const [earlier, bytesRead, answered, givenNames] = await Promise.all([
    readEarlier(home, folder),
    traces.bytesRead(),
    traces.answered(),
    readGivenNames(home, folder),
  ])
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
