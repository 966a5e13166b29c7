import { type Verdict, watermarkOf } from '../../../shared/codex/index-status.ts'
import { configPlaceIn, type Failure, type FailureKind } from '../../../shared/codex/start-failures.ts'
import { messageOf } from '../../../shared/errors.ts'
import { size } from '../../../shared/words/figures.ts'
import type { Run } from '../../process/run.ts'
import { fingerprintOf } from '../home/executable.ts'
import { CodexError } from '../home/failure.ts'
import type { Home } from '../home/home.ts'
import { type FileStamp, stampsOf } from '../index/file-stamp.ts'
import { logDatabaseFault } from '../index/log-database.ts'
import { freshBackupOf } from './backup-watch.ts'
import type { SupervisorOptions } from './claimant.ts'
import { dataFolderFault, probeDataFolder } from './data-folder-fault.ts'
import { readIndexMemory, rememberGivingUp, updateIndexMemory } from './index-memory.ts'

/** The failures that end when their files change, and the part of a file's stamp that shows it. */
const MENDED_WHEN_CHANGED: Partial<Record<FailureKind, keyof FileStamp>> = {
  damaged: 'identity',
  'not-rebuilt': 'identity',
  'log-database': 'identity',
  'bad-batch': 'identity',
  config: 'contents',
}

export interface GivingUp {
  failure: Failure
  /** Whether the cause has gone, so that the supervisor can carry on unasked. `home` has just been located again. */
  isOver(home: Home): Promise<boolean>
}

/** Turns an error that a supervisor met into a failure. One of an unknown kind is logged. */
export function failureOfSupervisor(run: Run, home: Home, error: unknown): Failure {
  const known = error instanceof CodexError ? error.failure : dataFolderFault(run, error)
  if (!known) run.log(`Could not supervise ${home.path}`, error)
  return known ?? { kind: 'unreadable', detail: messageOf(error), paths: [run.dataFolder] }
}

/** Finds the true cause of a failure, puts it on record, and prepares to notice its end. */
export async function noteGivingUp(
  options: SupervisorOptions,
  home: Home,
  given: Failure,
  verdict: Verdict,
): Promise<GivingUp> {
  const { run } = options
  // Codex's log is in the data folder, and Codex dies when it cannot write there.
  const dataFolderFailure = given.kind === 'exits' ? await probeDataFolder(run) : null
  const failure = await markIfNotRebuilt(options, home, dataFolderFailure ?? (await explain(given, home, verdict)))
  // A record cannot be written to a full data folder, and would mislead the home that the index does belong to.
  if (failure.kind !== 'data-folder' && failure.kind !== 'other-home')
    await rememberGivingUp(run, home.key, failure, verdict)
  return { failure, isOver: await watchCause(options, home, failure) }
}

/** Completes a failure with the files that the user should look at. */
export async function explain(failure: Failure, home: Home, verdict: Verdict): Promise<Failure> {
  switch (failure.kind) {
    case 'bad-batch': {
      const files = await home.reader.largestAfter(home.path, watermarkOf(verdict)).catch(() => [])
      const list = files.map(({ path, bytes }) => `${size(bytes)}  ${path}`).join('\n')
      const paths = files.map(({ path }) => home.host.path.join(home.path, path))
      return { ...failure, detail: `${failure.detail}\n\nThe largest files of the batch:\n${list}`, paths }
    }
    case 'config': {
      // The file is named in Codex's words, or else in Tender's own reading of the config.
      const detail = configPlaceIn(failure.detail) || !home.configProblem ? failure.detail : home.configProblem
      const file = configPlaceIn(detail)?.file ?? home.host.path.join(home.path, 'config.toml')
      return { ...failure, detail, paths: [file] }
    }
    case 'disk-io':
    case 'read-only':
      // These are SQLite's words for a database that was moved while it was open.
      if (await freshBackupOf(home)) return { ...failure, kind: 'rebuild-race' }
      break
    case 'path-too-long':
      return { ...failure, paths: [home.path] }
    case 'damaged':
    case 'exits':
      if (verdict.state === 'damaged' || failure.paths.length > 0) break
      return (await logDatabaseFault(home)) ?? withIndexPath(failure, home, verdict)
  }
  return withIndexPath(failure, home, verdict)
}

function withIndexPath(failure: Failure, home: Home, verdict: Verdict): Failure {
  const aboutIndex = failure.paths.length === 0 && failure.kind !== 'codex-missing' && failure.kind !== 'exits'
  return aboutIndex ? { ...failure, paths: [verdict.database ?? home.sqliteHome] } : failure
}

/**
 * Marks damage that this Codex has already failed to rebuild. Once a Codex has left some damage as it was, no later run
 * offers the same rebuild by the same Codex.
 */
async function markIfNotRebuilt({ run, findCodex }: SupervisorOptions, home: Home, failure: Failure): Promise<Failure> {
  if (failure.kind !== 'damaged' && failure.kind !== 'not-rebuilt') return failure
  const executable = await findCodex(home).catch(() => null)
  if (executable === null) return failure
  const keptDamage = `${await fingerprintOf(home.host, executable)} ${await stampsOf(home.host, failure.paths, 'identity')}`
  if (failure.kind === 'not-rebuilt') await updateIndexMemory(run, home.key, { keptDamage })
  const memory = await readIndexMemory(run, home.key)
  return memory.keptDamage === keptDamage ? { ...failure, kind: 'not-rebuilt' } : failure
}

async function watchCause(options: SupervisorOptions, home: Home, failure: Failure): Promise<GivingUp['isOver']> {
  const { kind, paths } = failure
  const part = MENDED_WHEN_CHANGED[kind]
  const before = part && (await stampsOf(home.host, paths, part))
  return async (located) => {
    if (part) return (await stampsOf(home.host, paths, part)) !== before
    if (kind === 'other-home') return located.path !== home.path
    if (kind === 'codex-missing') return options.findCodex(located).then(Boolean, () => false)
    if (kind === 'data-folder') return (await probeDataFolder(options.run)) === null
    // These are over once the home can be located at all.
    return kind === 'home-missing' || kind === 'index-moved'
  }
}
