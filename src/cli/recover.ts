import type { HandBackReport } from '../shared/stand-by.ts'
import { indexNotice } from '../shared/words/index-notices.ts'
import { StandBys } from '../main/recovery/stand-by/stand-bys.ts'
import { type Context, EXIT, locateForCodex, openRecovery } from './context.ts'
import { printReport, unlessGivenUp } from './hand-back.ts'
import { printEvent, printEvents, showProgress } from './progress-display.ts'
import { noticeText, statusJson } from './status-report.ts'

export interface RecoverOptions {
  home?: string
  json?: boolean
  rebuild?: boolean
  releaseLock?: boolean
}

export async function recover(context: Context, options: RecoverOptions): Promise<number> {
  const recovery = await openRecovery(context)
  const home = await locateForCodex(recovery, options)
  const [supervisor] = await Promise.all([recovery.supervisorOf(home), recovery.run.sweep()])
  const standBys = new StandBys(recovery)
  standBys.endWith(context.shutdown)
  if (options.releaseLock) await Promise.all([supervisor.releaseUnknownLock(), standBys.releaseUnknownLock(home)])
  await supervisor.verify()
  await supervisor.want({ retry: true, rebuild: options.rebuild })

  const stopShowing = options.json ? printEvents(supervisor) : showProgress(supervisor)
  await supervisor.until(() => ['idle', 'gave-up'].includes(supervisor.status.phase))
  stopShowing()

  const printJson = (handBack: HandBackReport): void =>
    console.log(
      JSON.stringify({ event: 'handed-back', at: new Date(), ...statusJson(supervisor.status, Date.now()), handBack }),
    )
  standBys.on('report', options.json ? printJson : printReport)
  const reports = await unlessGivenUp(supervisor, (signal) => standBys.handBack(home, signal))

  const { status } = supervisor
  const ready = supervisor.isOpen && status.verdict.state !== 'unsupported'
  if (options.json) printEvent(ready ? 'ready' : 'gave-up', status)
  else if (ready) console.log(`Codex's history index is ready in ${home.sqliteHome}.`)
  else console.error([noticeText(indexNotice(status, Date.now())), status.failure?.detail].filter(Boolean).join('\n'))
  return ready && !reports?.some(({ kept }) => kept?.reason.kind === 'failed') ? EXIT.success : EXIT.failed
}
