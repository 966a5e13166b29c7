import { readFile } from 'node:fs/promises'
import type { Run } from '../../process/run.ts'
import type { Home } from '../home/home.ts'
import { isGone } from '../home/host-files.ts'
import { logPathOf } from './claimant-log.ts'

/**
 * Whether the claimant that has just indexed a home leaves nothing to ask Codex: it started, it took the
 * configuration, and there is no saved sign-in that could be broken.
 */
export async function claimantSettledSetup(run: Run, home: Home): Promise<boolean> {
  const log = await readFile(logPathOf(run, home), 'utf8').catch(() => null)
  if (log === null || log.includes('Invalid configuration')) return false
  return isGone(home, home.host.path.join(home.path, 'auth.json'))
}
