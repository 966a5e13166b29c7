import { type Finding, FINDING_KINDS, SEVERITIES } from '../../../shared/codex/findings.ts'
import type { Verdict } from '../../../shared/codex/index-status.ts'
import { indexNotReady } from '../../../shared/codex/words/findings-history.ts'
import { brokenCodex, unchecked } from '../../../shared/codex/words/findings-setup.ts'
import { messageOf } from '../../../shared/errors.ts'
import { CodexError } from '../home/failure.ts'
import { hasHistory } from '../index/home-contents.ts'
import type { Home } from '../home/home.ts'
import { type Database, databaseOf, databasesOf, inspectIndex } from '../index/databases.ts'
import { inspectPastLock } from '../index/lock-retry.ts'
import type { Recovery } from '../recovery/recovery.ts'
import { checkBulk } from './bulk.ts'
import { type Generation, tryCodex, type WorkingCodex } from '../home/codex-cli.ts'
import { checkConfig, checkSignIn } from './configuration.ts'
import { copiedFrom, copiedHomeFinding } from './copied-home.ts'
import { checkDaemon } from './daemon.ts'
import { checkDatabase, checkLogSize } from './databases.ts'
import { checkDiskSpace } from './disk-space.ts'
import { checkHidden } from './hidden-conversations.ts'
import { checkFiles, checkRows } from './history-findings.ts'
import { type HistorySurvey, surveyHistory } from './history-survey.ts'
import type { Look } from './look.ts'
import { namedHolders, type NameOfPane } from './named-holders.ts'
import { readSettings } from '../home/account-settings.ts'
import { standByConversations } from '../stand-by/pending-conversations.ts'
import { syntaxOf } from './shell-commands.ts'

export interface CheckOptions {
  /**
   * A cheap check starts no process of Codex's, and reads a conversation only if its name, size or row puts it in doubt. A full one also asks Codex about
   * itself, its configuration and its sign-in, reads every database through, and reads the ends of every conversation.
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

/** What is wrong with a home, worst first. It changes nothing, and no Codex opens the index. Rejects only if aborted. */
export async function checkHome(recovery: Recovery, home: Home, options: CheckOptions): Promise<Finding[]> {
  const { depth, asksCodex = depth === 'full', signal } = options
  const { host } = home
  const findings: Finding[] = []
  const attempt = async (what: string, check: () => Promise<Finding[]>): Promise<void> => {
    signal?.throwIfAborted()
    findings.push(...(await check().catch((error: unknown) => [unchecked(what, messageOf(error))])))
  }

  // Codex would create a default home that does not exist yet.
  const asked = asksCodex && home.exists ? await askCodex(recovery, home) : null
  const codex = asked && 'run' in asked ? asked : null
  if (asked && !('run' in asked)) findings.push(asked)
  const [settings, verdict, generation] = await Promise.all([
    readSettings(home),
    inspectPastLock(() => inspectIndex(home)),
    codex?.generation ?? generationOfIndex(home),
  ])
  const syntax = syntaxOf(options.shell ?? host.defaultShell(home.env).file, host.path)
  const holdersOf: Look['holdersOf'] = (path) => namedHolders(recovery.run, host, path, options.nameOfPane)
  const look: Look = { home, settings, syntax, generation, codex, holdersOf }

  const checkIndex = async (): Promise<void> => {
    for (const database of await databasesToCheck(home, verdict, depth))
      await attempt(host.path.basename(database.path), () => checkDatabase(look, database))
    const isDamaged = findings.some(({ id }) => id === 'damaged-database:index')
    await attempt('the conversations', async () => {
      const survey = verdict.state === 'ready' && !isDamaged ? await surveyHome(recovery, home) : null
      const { findings: inFiles, faults } = await checkFiles(look, survey?.unreadable ?? [], depth === 'full')
      if (survey) {
        const copy = await copiedFrom(recovery, home, verdict)
        // The finding of a copy says more than that of its stale paths, and takes its place.
        const inRows = await checkRows(look, copy ? { ...survey, stale: [] } : survey, faults)
        if (copy) inRows.push(await copiedHomeFinding(look, copy, options.afterRepair))
        return [...inFiles, ...inRows, ...(await checkHidden(look, survey))]
      }
      const isFresh = verdict.state === 'unindexed' && !(await hasHistory(home))
      return isDamaged || isFresh ? inFiles : [...inFiles, indexNotReady(verdict, home.sqliteHome)]
    })
  }
  await Promise.all([
    checkIndex(),
    attempt('the configuration', () => checkConfig(look)),
    attempt('the sign-in', () => checkSignIn(look)),
    attempt('the free space', () => checkDiskSpace(home)),
    attempt('the size of the log', () => checkLogSize(look)),
    attempt('what takes up room', () => checkBulk(look)),
    attempt('the shared daemon', () => checkDaemon(look)),
  ])
  signal?.throwIfAborted()
  // The start gate does not see damage that arises in place, and the next Codex would discard that database unasked.
  if (depth === 'full' && findings.some(({ kind }) => kind === 'damaged-database'))
    await (await recovery.supervisorOf(home)).verify()
  return findings.sort(worstFirst)
}

/** The index must be ready. Stand-bys are read first, so that a hand-back in between cannot look like a fault. */
export async function surveyHome(recovery: Recovery, home: Home): Promise<HistorySurvey> {
  return surveyHistory(home, (await standByConversations(recovery.run, home)) ?? new Set())
}

async function askCodex(recovery: Recovery, home: Home): Promise<WorkingCodex | Finding> {
  try {
    return await tryCodex(recovery.run.children, home, await recovery.findCodex(home))
  } catch (error) {
    return error instanceof CodexError ? brokenCodex(error.failure) : unchecked('Codex', messageOf(error))
  }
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
