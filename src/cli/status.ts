import type { IndexStatus, Verdict } from '../shared/index-status.ts'
import { progressText } from '../shared/words/figures.ts'
import { supervisorText } from '../shared/words/homes.ts'
import { isSupervised } from '../shared/words/index-notices.ts'
import { hugeLogDatabase } from '../main/codex/home-files.ts'
import { damageIn } from '../main/recovery/checked-claim.ts'
import { standingFailure } from '../main/recovery/index-memory.ts'
import { type Context, EXIT, locate, openRecovery } from './context.ts'
import { adviceFor, causeOf, statusJson } from './status-report.ts'

export async function status(context: Context, options: { home?: string; json?: boolean }): Promise<number> {
  const recovery = await openRecovery(context, { readOnly: true })
  const home = await locate(recovery, options)
  const supervisor = await recovery.supervisorOf(home)
  await supervisor.refresh()
  await supervisor.measured()
  const { status: seen } = supervisor
  const gaveUp = isSupervised(seen) ? null : await standingFailure(recovery.run, home.key, seen.verdict)
  // A ready row looks the same before and after a rebuild, so there the database is checked again.
  const standing = gaveUp && seen.verdict.state === 'ready' ? await damageIn(home, seen.verdict) : gaveUp
  const verdict = standing?.kind === 'damaged' ? damaged(seen.verdict, standing.detail) : seen.verdict
  const report = { ...seen, verdict, failure: seen.failure ?? standing ?? (await hugeLogDatabase(home)) }
  console.log(options.json ? JSON.stringify(statusJson(report, Date.now()), null, 2) : table(report))
  return report.verdict.state === 'ready' ? EXIT.success : EXIT.failed
}

function damaged({ database }: Verdict, cause: string): Verdict {
  return { state: 'damaged', database, cause }
}

function table(report: IndexStatus): string {
  const { home, verdict, progress, supervisor } = report
  const rows = {
    Home: home,
    Database: verdict.database ?? `none in ${report.sqliteHome}`,
    State: verdict.state,
    Cause: causeOf(report),
    Progress: progress && progressText(progress),
    Supervisor: supervisor && supervisorText(report),
  }
  const lines = Object.entries(rows).flatMap(([name, value]) => (value ? [`${name.padEnd(12)}${value}`] : []))
  return `${lines.join('\n')}\n\n${adviceFor(report, Date.now())}`
}
