import { checkHome } from '../main/codex/doctor/check-home.ts'
import { withStandBysLeft } from '../main/codex/doctor/findings/not-put-back.ts'
import { hugeLogDatabase } from '../main/codex/index/log-database.ts'
import { hasLabelCopy } from '../main/codex/labels/keep-labels.ts'
import { type Checked, DatabaseCheck } from '../main/codex/recovery/database-check.ts'
import { standingFailure } from '../main/codex/recovery/index-memory.ts'
import { type Finding, needsAttention } from '../shared/codex/findings.ts'
import type { IndexStatus, Verdict } from '../shared/codex/index-status.ts'
import { completeWithProblems, COPY_FIRST } from '../shared/codex/words/findings.ts'
import { supervisorText } from '../shared/codex/words/homes.ts'
import { isSupervised } from '../shared/codex/words/index-notices.ts'
import { progressText } from '../shared/codex/words/progress.ts'
import { type Context, EXIT, type HomeOptions, locate, openRecovery } from './context.ts'
import { findingsJson, findingsText } from './findings-report.ts'
import { fixCommandFor } from './mending.ts'
import { adviceFor, causeOf, statusJson } from './status-report.ts'
import { labelledLines } from './text.ts'

export async function status(context: Context, options: HomeOptions): Promise<number> {
  const recovery = await openRecovery(context, { readOnly: true })
  const home = await locate(recovery, options)
  const supervisor = await recovery.supervisorOf(home)
  await supervisor.refresh()
  await supervisor.measured()
  const { status: seen } = supervisor
  const gaveUp = isSupervised(seen) ? null : await standingFailure(recovery.run, home.key, seen.verdict)
  // A ready row looks the same before and after a rebuild, so there the database is checked again.
  const checkAgain = (): Promise<Checked> => new DatabaseCheck().check(home, seen.verdict, 'contents')
  const standing = gaveUp && seen.verdict.state === 'ready' ? (await checkAgain()).damage : gaveUp
  const { database } = seen.verdict
  const verdict: Verdict =
    standing?.kind === 'damaged' ? { state: 'damaged', database, cause: standing.detail } : seen.verdict
  const report = { ...seen, verdict, failure: seen.failure ?? standing ?? (await hugeLogDatabase(home)) }
  const all = await withStandBysLeft(recovery.run, home, await checkHome(recovery, home, { depth: 'cheap' }))
  // The state already says that the index is not ready.
  const found = all.filter(({ kind }) => kind !== 'index-not-ready')
  const findings = (await hasLabelCopy(recovery.run, home)) ? found : found.map(withCopyFirst)
  const advice = adviceWith(findings, report)
  if (options.json) {
    const json = { ...statusJson(report, Date.now()), advice, findings: findingsJson(findings) }
    console.log(JSON.stringify(json, null, 2))
  } else {
    const parts = [table(report), advice, findingsText(findings, fixCommandFor(recovery, home, options.home))]
    console.log(parts.filter(Boolean).join('\n\n'))
  }
  return report.verdict.state === 'ready' ? EXIT.success : EXIT.failed
}

/** This command writes nothing, so it cannot make the copy that setting a sound index aside relies on. */
function withCopyFirst(finding: Finding): Finding {
  const setsIndexAside = finding.kind === 'stale-paths' && finding.command !== null
  return setsIndexAside ? { ...finding, advice: `${COPY_FIRST} ${finding.advice}` } : finding
}

/** The notice would call an index ready of which Tender knows better. */
function adviceWith(findings: Finding[], report: IndexStatus): string {
  const problems = findings.filter(needsAttention).length
  const isBare = report.verdict.state === 'ready' && report.failure === null
  return isBare && problems > 0 ? completeWithProblems(problems) : adviceFor(report, Date.now())
}

function table(report: IndexStatus): string {
  const { home, verdict, progress, supervisor } = report
  return labelledLines({
    Home: home,
    Database: verdict.database ?? `none in ${report.sqliteHome}`,
    State: verdict.state,
    Cause: causeOf(report),
    Progress: progress && progressText(progress),
    Supervisor: supervisor && supervisorText(report),
  })
}
