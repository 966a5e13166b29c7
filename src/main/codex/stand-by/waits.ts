import { setTimeout as sleep } from 'node:timers/promises'
import type { Log } from '../../../shared/errors.ts'
import type { StandByWait } from '../../../shared/codex/stand-by.ts'
import { waitText } from '../../../shared/codex/words/stand-by.ts'
import type { OwnerLock } from '../../process/owner-lock.ts'
import type { Run } from '../../process/run.ts'
import type { Home } from '../home/home.ts'

/** Another Tender's lock and another Tender's children give no event. */
const POLL_MS = 250

export type OnWait = (wait: StandByWait) => void

/** Waits a moment, and says what for. */
export type Pause = (wait: StandByWait) => Promise<void>

/** Each new cause is given to `onWait` and to the log, which for a command is its standard error. */
export function reportingPause(log: Log, signal?: AbortSignal, onWait?: OnWait): Pause {
  let last = ''
  return async (wait) => {
    const text = waitText(wait)
    if (text !== last) {
      log(text)
      onWait?.(wait)
    }
    last = text
    await sleep(POLL_MS, undefined, { signal })
  }
}

/** Held to hand an index's stand-bys back, and to take one of them up again. */
export function handBackLock(run: Run, home: Home): OwnerLock {
  return run.lock(`hand-back-${home.key}`)
}

/** Waits for the lock. Gives null once it is won, or else why its holder cannot be checked. */
export async function acquireHandBackLock(lock: OwnerLock, pause: Pause): Promise<string | null> {
  for (;;) {
    const attempt = await lock.acquire()
    if (attempt.kind === 'won') return null
    const { owner, liveness } = attempt.holder
    if (liveness.kind === 'unknown') return liveness.cause
    await pause({ kind: 'lock', pid: owner?.pid ?? 0, suspended: 'stopped' in liveness })
  }
}
