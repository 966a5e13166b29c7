// Chromium's own instance lock needs a socket in TMPDIR: it aborts if that path is long, and stays after a signal.
import { setTimeout as sleep } from 'node:timers/promises'
import { dialog } from 'electron'
import { NoAppError, withApp } from '../app/socket/client.ts'
import type { Run } from '../process/run.ts'
import type { Shutdown } from '../process/shutdown.ts'

/** An app that holds the lock and does not listen is starting or quitting. */
const PATIENCE_MS = 15_000
const POLL_MS = 100

/** True if this is the data folder's one app. Otherwise the folder has gone to the app that is running. */
export async function becomeTheApp(run: Run, shutdown: Shutdown, folder: string | null): Promise<boolean> {
  const lock = run.lock('app')
  const deadline = performance.now() + PATIENCE_MS
  while (!shutdown.begun) {
    const acquiring = lock.acquire()
    shutdown.add('release', 'release the lock of the app', () => acquiring.then(() => lock.release()))
    const acquisition = await acquiring
    if (acquisition.kind === 'won') return true
    const { liveness, owner } = acquisition.holder
    if (liveness.kind === 'unknown') {
      if (!(await userReleases(run.dataFolder, liveness.cause))) return false
      await lock.releaseUnknown()
      continue
    }
    try {
      await withApp(run.dataFolder, async (call) => {
        if (folder) await call('workspace.open', { folder, focus: true })
        await call('app.raise', undefined)
      })
      return false
    } catch (error) {
      if (!(error instanceof NoAppError)) throw error
      if (performance.now() > deadline)
        throw new Error(`Tender is running as process ${owner?.pid}, but does not answer.`, { cause: error })
      await sleep(POLL_MS)
    }
  }
  return false
}

async function userReleases(dataFolder: string, cause: string): Promise<boolean> {
  const { response } = await dialog.showMessageBox({
    type: 'warning',
    message: 'Another Tender may be using this data folder.',
    detail: `It cannot be checked, because ${cause}. Go on only if no other Tender is running on ${dataFolder}.`,
    buttons: ['Quit', 'Go On'],
    cancelId: 0,
  })
  return response === 1
}
