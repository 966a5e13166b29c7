import type { IndexStatus } from '../shared/index-status.ts'
import { progressText } from '../shared/words/figures.ts'
import { supervisorText } from '../shared/words/homes.ts'
import { logDatabaseFault } from '../main/codex/home-files.ts'
import { type Context, EXIT, locate, openRecovery } from './context.ts'
import { adviceFor, causeOf, statusJson } from './status-report.ts'

export async function status(context: Context, options: { home?: string; json?: boolean }): Promise<number> {
  const recovery = await openRecovery(context, { readOnly: true })
  const home = await locate(recovery, options)
  const supervisor = await recovery.supervisorOf(home)
  await supervisor.refresh()
  await supervisor.measured()
  const report = { ...supervisor.status, failure: supervisor.status.failure ?? (await logDatabaseFault(home)) }
  console.log(options.json ? JSON.stringify(statusJson(report, Date.now()), null, 2) : table(report))
  return report.verdict.state === 'ready' ? EXIT.success : EXIT.failed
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
