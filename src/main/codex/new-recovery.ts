import { type CodexSearch, findCodex } from './home/executable.ts'
import type { Home } from './home/home.ts'
import { copyLabels } from './labels/keep-labels.ts'
import { Recovery, type RecoveryOptions } from './recovery/recovery.ts'
import { knownBuilds } from './stand-by/builds.ts'

interface Options extends Pick<RecoveryOptions, 'run' | 'readers' | 'timing'> {
  /** Asked at each start, as the setting can change. */
  codexSearch(): CodexSearch
  /** For a run that starts no Codex, not even to learn the names of its databases. */
  readOnly?: boolean
}

/** Makes a run's `Recovery`, and gives it the two things that it needs from the folders above it. */
export function newRecovery({ codexSearch, readOnly, ...options }: Options): Recovery {
  const find = ({ host, env }: Home): Promise<string> => findCodex(host, env, codexSearch())
  return new Recovery({ ...options, findCodex: find, builds: knownBuilds(options.run, find, !readOnly), copyLabels })
}
