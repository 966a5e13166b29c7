import type { Verdict } from '../../../shared/codex/index-status.ts'
import type { Failure } from '../../../shared/codex/start-failures.ts'
import { messageOf } from '../../../shared/errors.ts'
import type { Run } from '../../process/run.ts'
import { CodexError } from '../home/failure.ts'
import { fingerprintOf } from '../home/executable.ts'
import type { Home } from '../home/home.ts'
import { dataFolderFault, probeDataFolder } from './data-folder-fault.ts'
import { explain } from './explain.ts'
import { type FileStamp, stampsOf } from '../index/file-stamp.ts'
import { readIndexMemory, updateIndexMemory, rememberGivingUp } from './index-memory.ts'
import type { SupervisorOptions } from './supervisor-options.ts'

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
  const ownFault = given.kind === 'exits' ? await probeDataFolder(run) : null
  const failure = await withKeptDamage(options, home, ownFault ?? (await explain(given, home, verdict)))
  // A record cannot be written to a full data folder, and would mislead the home that the index does belong to.
  if (failure.kind !== 'data-folder' && failure.kind !== 'other-home')
    await rememberGivingUp(run, home.key, failure, verdict)
  return { failure, isOver: await watchCause(options, home, failure) }
}

/**
 * Marks damage that this Codex has already failed to rebuild. Once a Codex has left some damage as it was, no later run
 * offers the same rebuild by the same Codex.
 */
async function withKeptDamage({ run, findCodex }: SupervisorOptions, home: Home, failure: Failure): Promise<Failure> {
  if (failure.kind !== 'damaged' && failure.kind !== 'not-rebuilt') return failure
  const executable = await findCodex(home).catch(() => null)
  if (executable === null) return failure
  const keptDamage = `${await fingerprintOf(home.host, executable)} ${await stampsOf(home.host, failure.paths, 'identity')}`
  if (failure.kind === 'not-rebuilt') await updateIndexMemory(run, home.key, { keptDamage })
  return (await readIndexMemory(run, home.key)).keptDamage === keptDamage
    ? { ...failure, kind: 'not-rebuilt' }
    : failure
}

async function watchCause(
  { run, findCodex }: SupervisorOptions,
  home: Home,
  { kind, paths }: Failure,
): Promise<GivingUp['isOver']> {
  const untilChanged = async (part: keyof FileStamp): Promise<GivingUp['isOver']> => {
    const before = await stampsOf(home.host, paths, part)
    return async () => (await stampsOf(home.host, paths, part)) !== before
  }
  switch (kind) {
    case 'damaged':
    case 'not-rebuilt':
    case 'log-database':
    case 'bad-batch':
      return untilChanged('identity')
    case 'config':
      return untilChanged('contents')
    case 'home-missing':
    case 'index-moved':
      return async () => true
    case 'other-home':
      return async (located) => located.path !== home.path
    case 'codex-missing':
      return (located) => findCodex(located).then(Boolean, () => false)
    case 'data-folder':
      return async () => (await probeDataFolder(run)) === null
    default:
      return async () => false
  }
}
