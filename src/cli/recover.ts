import { indexNotice } from '../shared/words/index-notices.ts'
import { type Context, EXIT, locateForCodex, openRecovery } from './context.ts'
import { printEvent, printEvents, showProgress } from './progress-display.ts'
import { noticeText } from './status-report.ts'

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
  if (options.releaseLock) await supervisor.releaseUnknownLock()
  await supervisor.want({ retry: true, rebuild: options.rebuild })

  const stopShowing = options.json ? printEvents(supervisor) : showProgress(supervisor)
  await supervisor.until(() => ['idle', 'gave-up'].includes(supervisor.status.phase))
  stopShowing()

  const { status } = supervisor
  const ready = supervisor.isOpen && status.verdict.state !== 'unsupported'
  if (options.json) printEvent(ready ? 'ready' : 'gave-up', status)
  else if (ready) console.log(`Codex's history index is ready in ${home.sqliteHome}.`)
  else console.error([noticeText(indexNotice(status, Date.now())), status.failure?.detail].filter(Boolean).join('\n'))
  return ready ? EXIT.success : EXIT.failed
}
