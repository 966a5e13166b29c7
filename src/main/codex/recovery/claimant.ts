import { mkdir, open } from 'node:fs/promises'
import { dirname } from 'node:path'
import { stripVTControlCharacters } from 'node:util'
import { failureOfVerdict, type Verdict } from '../../../shared/codex/index-status.ts'
import type { Command } from '../../hosts/host.ts'
import type { Child } from '../../process/child.ts'
import { livenessOf } from '../../process/identity.ts'
import type { Run } from '../../process/run.ts'
import { surveyChild } from '../../process/survey.ts'
import { isOrphan } from '../../process/sweep.ts'
import { AppServer, AppServerEnded } from '../app-server/app-server.ts'
import { fingerprintOf } from '../home/executable.ts'
import { CodexError, failureInOutput, failureOf } from '../home/failure.ts'
import { type Home, logFolderArguments, relocateHome, sqliteHomeArguments } from '../home/home.ts'
import { withoutRejectedValues } from '../home/rejected-values.ts'
import { indexesIn } from '../index/databases.ts'
import { logPathOf, maskingLog, tailOf } from './claimant-log.ts'
import { DatabaseCheck } from './database-check.ts'
import { updateIndexMemory } from './index-memory.ts'
import { otherHomeOf } from './indexed-home.ts'
import type { ClaimantOutcome, Timing } from './supervisor-machine.ts'

const REJECTED_CONFIG = /Invalid configuration; using defaults.*/

/** What a supervisor is given. */
export interface SupervisorOptions {
  run: Run
  timing?: Timing
  findCodex(home: Home): Promise<string>
  /** Saves the names, pins and goals of a home's indexes. Never rejects. */
  copyLabels(run: Run, home: Home): Promise<void>
}

export interface Claimant {
  child: Child
  /** Settles once the child has been joined. */
  outcome: Promise<ClaimantOutcome>
  /** Lets it finish and exit by itself, on record for any supervisor to adopt. */
  leave(): Promise<void>
}

/**
 * The command for an app-server. A claimant is not told where its index is: a Codex that a wrapper has sent to another
 * home would fill it with the wrong history. A call to a ready index is told, so that it never opens another one.
 */
export function appServerCommand(home: Home, executable: string, namesIndex = home.overridden): Command {
  const log = home.logOverridden && home.logFolder ? logFolderArguments(home.logFolder) : []
  const args = [...(namesIndex ? sqliteHomeArguments(home.sqliteHome) : []), ...log, 'app-server']
  // At the root, no project's configuration applies.
  return { file: executable, args, cwd: home.host.path.parse(home.path).root, env: home.env }
}

/**
 * Starts a claimant unless a database is damaged, and notes that this Codex has run on the index. `databases` is null
 * once the user has agreed to a rebuild.
 */
export async function checkedClaim(
  { run, findCodex, copyLabels }: SupervisorOptions,
  wanted: Home,
  verdict: Verdict,
  databases: DatabaseCheck | null,
): Promise<Claimant | ClaimantOutcome> {
  // The wait may have been long, and the claimant finds its index by the settings as they are now.
  const home = await relocateHome(wanted)
  const executable = await findCodex(home)
  const checked = await databases?.check(home, verdict, 'contents')
  if (checked?.damage) return { kind: 'found-damage', failure: checked.damage }
  const unchecked = checked && failureOfVerdict(checked.verdict)
  if (unchecked) return { kind: 'failed', failure: unchecked }
  const owner = await otherHomeOf(home, verdict)
  if (owner) {
    const detail = `The index in ${home.sqliteHome} lists the conversations of ${owner}, and ${home.path} has none.`
    return { kind: 'failed', failure: { kind: 'other-home', detail, paths: [owner] } }
  }

  // Once this index is complete, nothing shows that the names and pins in an earlier build's are still wanted.
  if (verdict.state !== 'ready' && (await indexesIn(home)).length > (verdict.database ? 1 : 0))
    await copyLabels(run, home)
  const codex = await fingerprintOf(home.host, executable)
  const claimant = await startClaimant(run, home, executable)
  const outcome = claimant.outcome.then(async (result) => {
    await updateIndexMemory(run, home.key, { gaveUp: null, ...(result.kind === 'answered' && { codex }) })
    return result
  })
  return { ...claimant, outcome }
}

export async function startClaimant(run: Run, home: Home, executable: string): Promise<Claimant> {
  const logPath = logPathOf(run, home)
  await mkdir(dirname(logPath), { recursive: true })
  const log = await open(logPath, 'w', 0o600)
  const spec = { host: home.host, role: 'claimant', subject: home.key, label: `Indexing ${home.path}` } as const
  const command = appServerCommand(home, executable)
  const server = await AppServer.start(run.children, { ...spec, command }, log.fd).finally(() => log.close())
  return {
    child: server.child,
    outcome: maskingLog(run, logPath, outcomeOf(server, home, logPath)),
    leave: () => server.child.leave().then(() => server.endInput()),
  }
}

/** Takes over the claimant that a dead supervisor left, if it still runs. There are no pipes to it. */
export async function adoptClaimant(run: Run, home: Home): Promise<Claimant | null> {
  const { records } = await run.children.ledger.read()
  for (const record of records) {
    if (record.role !== 'claimant' || record.subject !== home.key || !(await isOrphan(record, run.children))) continue
    // One that cannot be surveyed runs elsewhere. It cannot be watched, and Codex's lease keeps a second one out.
    const survey = await surveyChild(record, home.host).catch(() => null)
    if (!survey?.owned.length) continue
    const child = await run.children.adopt(record)
    const outcome = child.ended.then(() =>
      failed(home, logPathOf(run, home), 'The Codex that an earlier Tender had left to index has ended.'),
    )
    return { child, outcome: maskingLog(run, logPathOf(run, home), outcome), leave: () => child.leave() }
  }
  return null
}

export async function hasLivingClaimant(run: Run, home: Home): Promise<boolean> {
  const { records } = await run.children.ledger.read()
  const claimants = records.filter(({ role, subject }) => role === 'claimant' && subject === home.key)
  const found = await Promise.all(claimants.map(({ leader }) => livenessOf(leader, home.host)))
  return found.some(({ kind }) => kind === 'alive')
}

/** Throws if Codex's reply shows that it ran on another home. */
export async function assertSameHome(home: Home, codexHome: string | undefined): Promise<void> {
  if (codexHome === undefined || (await home.reader.realPath(codexHome)) === home.path) return
  throw new CodexError('wrong-home', `Codex was given ${home.path} and used ${codexHome}.`, [codexHome])
}

async function outcomeOf(server: AppServer, home: Home, logPath: string): Promise<ClaimantOutcome> {
  try {
    await assertSameHome(home, (await server.initialize()).codexHome)
    // With a config that it rejects, Codex goes on without the sqlite_home in it.
    const log = home.sqliteHome === home.path ? '' : await tailOf(logPath)
    const [detail] = REJECTED_CONFIG.exec(withoutRejectedValues(stripVTControlCharacters(log))) ?? []
    return detail ? { kind: 'failed', failure: { kind: 'config', detail, paths: [] } } : { kind: 'answered' }
  } catch (error) {
    if (error instanceof AppServerEnded) return await failed(home, logPath, error.message)
    return { kind: 'failed', failure: failureOf(error) }
  } finally {
    await server.close()
  }
}

async function failed(home: Home, logPath: string, ending: string): Promise<ClaimantOutcome> {
  const failure = failureInOutput(`${await tailOf(logPath)}\n${ending}`)
  const [waitedAt] = failure.paths
  if (failure.kind === 'backfill' && waitedAt && (await home.reader.realPath(waitedAt)) !== home.sqliteHome) {
    return { kind: 'failed', failure: { ...failure, kind: 'wrong-home' } }
  }
  // Every claimant that starts early prints the waiting line. Only the timeout makes it the cause.
  const merelyWaited = failure.kind === 'backfill' && !failure.detail.includes('timed out waiting')
  return { kind: 'failed', failure: merelyWaited ? { ...failure, kind: 'exits', paths: [] } : failure }
}
