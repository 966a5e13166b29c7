// A claimant writes its standard error straight to a file, since it must be able to outlive Tender.
import { createReadStream, type FSWatcher, watch } from 'node:fs'
import { readFile, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { buffer, text } from 'node:stream/consumers'
import pLimit from 'p-limit'
import { messageOf } from '../../../shared/errors.ts'
import type { Run } from '../../process/run.ts'
import { STDERR_TAIL_CHARACTERS } from '../app-server/app-server.ts'
import type { Home } from '../home/home.ts'
import { isGone } from '../home/host-files.ts'
import { withoutRejectedValues } from '../home/rejected-values.ts'

/** Codex complains of its config as it starts. */
const MASKED_BYTES = 1_000_000

export function logPathOf(run: Run, home: Home): string {
  return join(run.dataFolder, 'logs', `claimant-${home.key}.log`)
}

export async function tailOf(path: string): Promise<string> {
  try {
    const start = Math.max(0, (await stat(path)).size - STDERR_TAIL_CHARACTERS)
    return (await text(createReadStream(path, { start }))).trimEnd()
  } catch (error) {
    return `Its log cannot be read: ${messageOf(error)}`
  }
}

/**
 * Whether the claimant that has just indexed a home leaves nothing to ask Codex: it started, it took the
 * configuration, and there is no saved sign-in that could be broken.
 */
export async function claimantSettledSetup(run: Run, home: Home): Promise<boolean> {
  const log = await readFile(logPathOf(run, home), 'utf8').catch(() => null)
  if (log === null || log.includes('Invalid configuration')) return false
  return isGone(home, home.host.path.join(home.path, 'auth.json'))
}

/** Gives what `outcome` gives. Until then, it overwrites each value that Codex rejects as soon as it is in the log. */
export async function maskingLog<T>(run: Run, path: string, outcome: Promise<T>): Promise<T> {
  const inTurn = pLimit(1)
  const mask = (): Promise<void> =>
    inTurn(() => maskValues(path)).catch((error: unknown) => run.log(`Could not check ${path} for secrets`, error))
  let watcher: FSWatcher | undefined
  try {
    watcher = watch(path, { persistent: false }, () => void (inTurn.pendingCount === 0 && mask())).on('error', () => {})
  } catch {
    // The system's watches are used up. The log is still masked at the end.
  }
  void mask()
  try {
    return await outcome
  } finally {
    watcher?.close()
    await mask()
  }
}

/** Replaces byte for byte, since Codex may be writing further on. */
async function maskValues(path: string): Promise<void> {
  const head = (await buffer(createReadStream(path, { end: MASKED_BYTES }))).toString('latin1')
  const masked = withoutRejectedValues(head, (value) => '*'.repeat(value.length))
  if (masked !== head) await writeFile(path, masked, { encoding: 'latin1', flag: 'r+' })
}
