import type { Home } from '../home/home.ts'
import type { OwnerLock } from '../../process/owner-lock.ts'
import type { Run } from '../../process/run.ts'
import type { Pause } from './waits.ts'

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
