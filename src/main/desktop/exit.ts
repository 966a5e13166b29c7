import { setTimeout as sleep } from 'node:timers/promises'
import { app } from 'electron'
import type { Log } from '../../shared/errors.ts'
import { dieOf } from '../process/shutdown.ts'

/** Everything has been saved by now, so nobody needs a file operation that takes longer. */
const STUCK_MS = 2000
const POLL_MS = 10

/** Ends the app after its clean-up. An exit waits for every file operation, even one on a dead mount. A signal does not. */
export async function exitApp(code: number, log: Log): Promise<void> {
  const isBusy = (): boolean => process.getActiveResourcesInfo().some((name) => name.startsWith('FSReq'))
  for (let waitedMs = 0; isBusy() && waitedMs < STUCK_MS; waitedMs += POLL_MS) await sleep(POLL_MS)
  if (isBusy()) {
    log('A file operation has not returned, so Tender ends by SIGTERM')
    dieOf('SIGTERM')
  }
  app.exit(code)
}
