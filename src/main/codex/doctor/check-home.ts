import { type Finding, FINDING_KINDS, SEVERITIES } from '../../../shared/codex/findings.ts'
import type { Verdict } from '../../../shared/codex/index-status.ts'
import { messageOf } from '../../../shared/errors.ts'
import { type Generation, tryCodex, type WorkingCodex } from '../home/codex-cli.ts'
import { readAccountSettings } from '../home/config-layers.ts'
import { CodexError } from '../home/failure.ts'
import type { Home } from '../home/home.ts'
import { type Database, databaseOf, databasesOf, inspectIndex } from '../index/databases.ts'
import { hasHistory } from '../index/home-contents.ts'
import { inspectPastLock } from '../index/lock-retry.ts'
import type { Recovery } from '../recovery/recovery.ts'
import type { CheckContext } from './check-context.ts'
import { copiedFrom } from './copied-home.ts'
import { namedHolders, type NameOfPane } from './file-holders.ts'
import {
  checkGhostRows,
  checkHugeConversations,
  checkLostTails,
  checkMissingRows,
  checkOrphanedForks,
  checkUnreadableConversations,
  readFileFaults,
} from './findings/conversations.ts'
import { checkDatabase, checkLogSize, indexNotReady } from './findings/databases.ts'
import { checkBulk, checkDiskSpace } from './findings/disk-space.ts'
import { unchecked } from './findings/finding.ts'
import { checkHidden } from './findings/hidden-conversations.ts'
import { brokenCodex, checkConfig, checkDaemon, checkSignIn } from './findings/setup.ts'
import { checkStalePaths, copiedHomeFinding } from './findings/stale-paths.ts'
import { syntaxOf } from './shell-commands.ts'
import { surveyHome } from './survey/history-survey.ts'

export interface CheckOptions {
  /**
   * A cheap check starts no process of Codex's, and reads a conversation only if its name, size or row puts it in
   * doubt. A full one also asks Codex about itself, its configuration and its sign-in, reads every database through,
   * and reads the ends of every conversation.
   */
  depth: 'cheap' | 'full'
  /** False leaves the questions to Codex out of a full check. */
  asksCodex?: boolean
  /** The shell that commands are quoted for, by name or path. By default the user's own, on the home's host. */
  shell?: string
  nameOfPane?: NameOfPane
  /** The automatic remedies have just been applied. */
  afterRepair?: boolean
  signal?: AbortSignal
}

type Found = Finding | null | (Finding | null)[]

/** What is wrong with a home, worst first. It changes nothing, and no Codex opens the index. Rejects only if aborted. */
export async function checkHome(recovery: Recovery, home: Home, options: CheckOptions): Promise<Finding[]> {
  const { depth, asksCodex = depth === 'full', signal } = options
  const { host } = home
  const findings: Finding[] = []
  const attempt = async (what: string, check: () => Promise<Found>): Promise<void> => {
    signal?.throwIfAborted()
    const found = await check().catch((error: unknown) => unchecked(what, messageOf(error)))
    findings.push(...[found].flat().filter((one) => one !== null))
  }

  let codex: WorkingCodex | null = null
  try {
    // Codex would create a default home that does not exist yet.
    if (asksCodex && home.exists) codex = await tryCodex(recovery.run.children, home, await recovery.findCodex(home))
  } catch (error) {
    findings.push(error instanceof CodexError ? brokenCodex(error.failure) : unchecked('Codex', messageOf(error)))
  }
  const [settings, verdict, generation] = await Promise.all([
    readAccountSettings(host, home.env, home.path),
    inspectPastLock(() => inspectIndex(home)),
    codex?.generation ?? generationOfIndex(home),
  ])
  const syntax = syntaxOf(options.shell ?? host.defaultShell(home.env).file, host.path)
  const holdersOf: CheckContext['holdersOf'] = (path) => namedHolders(recovery.run, host, path, options.nameOfPane)
  const context: CheckContext = { home, settings, syntax, generation, codex, holdersOf }

  const checkIndex = async (): Promise<void> => {
    for (const database of await databasesToCheck(home, verdict, depth))
      await attempt(host.path.basename(database.path), () => checkDatabase(context, database))
    const isDamaged = findings.some(({ id }) => id === 'damaged-database:index')
    await attempt('the conversations', () => checkConversations(recovery, context, verdict, isDamaged, options))
  }
  await Promise.all([
    checkIndex(),
    attempt('the configuration', () => checkConfig(context)),
    attempt('the sign-in', () => checkSignIn(context)),
    attempt('the free space', () => checkDiskSpace(home)),
    attempt('the size of the log', () => checkLogSize(context)),
    attempt('what takes up room', () => checkBulk(context)),
    attempt('the shared daemon', () => checkDaemon(context)),
  ])
  signal?.throwIfAborted()
  // The start gate does not see damage that arises in place, and the next Codex would discard that database unasked.
  if (depth === 'full' && findings.some(({ kind }) => kind === 'damaged-database'))
    await (await recovery.supervisorOf(home)).verify()
  return findings.sort(worstFirst)
}

async function checkConversations(
  recovery: Recovery,
  context: CheckContext,
  verdict: Verdict,
  isDamaged: boolean,
  { depth, afterRepair }: CheckOptions,
): Promise<Found> {
  const { home } = context
  const survey = verdict.state === 'ready' && !isDamaged ? await surveyHome(recovery, home) : null
  const faults = await readFileFaults(home, survey, depth === 'full')
  const inFiles = [checkUnreadableConversations(faults), checkOrphanedForks(faults)]
  if (!survey) {
    const isFresh = verdict.state === 'unindexed' && !(await hasHistory(home))
    return isDamaged || isFresh ? inFiles : [...inFiles, indexNotReady(verdict, home.sqliteHome)]
  }
  const copy = await copiedFrom(recovery, home, verdict)
  return [
    ...inFiles,
    // The finding of a copy says more than that of its stale paths, and takes its place.
    await (copy ? copiedHomeFinding(context, copy, afterRepair) : checkStalePaths(context, survey, faults)),
    checkMissingRows(survey),
    checkGhostRows(survey),
    await checkLostTails(context, survey),
    checkHugeConversations(home, survey),
    ...(await checkHidden(context, survey)),
  ]
}

/** What keeps the index from being read keeps the others from it too, and is reported once. */
async function databasesToCheck(home: Home, { state }: Verdict, depth: CheckOptions['depth']): Promise<Database[]> {
  if (state === 'unreadable' || state === 'uninspectable' || state === 'busy') return []
  if (depth === 'full') return databasesOf(home)
  return state === 'damaged' ? (await databasesOf(home)).filter(({ role }) => role === 'index') : []
}

function worstFirst(a: Finding, b: Finding): number {
  return (
    SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
    FINDING_KINDS.indexOf(a.kind) - FINDING_KINDS.indexOf(b.kind) ||
    a.id.localeCompare(b.id)
  )
}

/** For a check that starts no Codex: an index that a new one has opened has a table of sections. */
async function generationOfIndex(home: Home): Promise<Generation> {
  const sql = "SELECT 1 FROM sqlite_master WHERE name = 'thread_sections'"
  const index = await databaseOf(home, 'index')
  const rows = index ? await home.reader.query(index, sql).catch(() => null) : null
  return rows?.length === 0 ? 'old' : 'new'
}
