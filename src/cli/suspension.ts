import type { Recovery } from '../main/codex/recovery/recovery.ts'

/** Makes Ctrl-Z release the index before it stops this process, so that other Tenders can go on with it. */
export function letGoWhenSuspended(recovery: Recovery): void {
  if (process.platform === 'win32') return
  let state: 'running' | 'letting-go' | 'continued-early' = 'running'
  const stop = (): void => {
    if (state === 'continued-early') return
    // Without a listener the signal stops the process, within this call.
    process.off('SIGTSTP', suspend)
    process.kill(process.pid, 'SIGTSTP')
    process.on('SIGTSTP', suspend)
  }
  const suspend = (): void => {
    const isUnderWay = state !== 'running'
    state = 'letting-go'
    if (!isUnderWay) void recovery.whileSuspended(stop).finally(() => (state = 'running'))
  }
  process.on('SIGTSTP', suspend)
  process.on('SIGCONT', () => {
    if (state === 'letting-go') state = 'continued-early'
  })
}
