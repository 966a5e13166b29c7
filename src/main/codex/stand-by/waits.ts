import { setTimeout as sleep } from 'node:timers/promises'
import type { StandByWait } from '../../../shared/codex/stand-by.ts'
import { foreignLock, waitText } from '../../../shared/codex/words/stand-by.ts'
import type { Log } from '../../../shared/errors.ts'
import type { OwnerLock } from '../../process/owner-lock.ts'
import type { Run } from '../../process/run.ts'
import type { Home } from '../home/home.ts'
import { CannotResume } from './resume.ts'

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

/** Runs `work` under that lock. Rejects with `CannotResume` if its holder cannot be checked, as no wait would end. */
export async function withHandBackLock<T>(run: Run, home: Home, pause: Pause, work: () => Promise<T>): Promise<T> {
  const lock = handBackLock(run, home)
  for (let attempt = await lock.acquire(); attempt.kind === 'held'; attempt = await lock.acquire()) {
    const { owner, liveness } = attempt.holder
    if (liveness.kind === 'unknown') throw new CannotResume(foreignLock(liveness.cause))
    await pause({ kind: 'lock', pid: owner?.pid ?? 0, suspended: 'stopped' in liveness })
  }
  return work().finally(() => lock.release())
}
