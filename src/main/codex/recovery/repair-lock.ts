import { setTimeout as sleep } from 'node:timers/promises'
import type { RepairProgress } from '../../../shared/codex/findings.ts'
import { lockHolderText } from '../../../shared/codex/words/index-notices.ts'
import type { OwnerLock } from '../../process/owner-lock.ts'
import type { Run } from '../../process/run.ts'
import type { Home } from '../home/home.ts'

/** Another Tender's lock gives no event. */
const POLL_MS = 250

export interface RepairOptions {
  signal?: AbortSignal
  onProgress?(progress: RepairProgress): void
}

export function repairLockOf(run: Run, home: Home): OwnerLock {
  return run.lock(`repair-${home.key}`)
}

/** Rejects if the lock's owner cannot be checked, or is suspended, since neither wait would have an end. */
export async function withRepairLock(
  run: Run,
  home: Home,
  options: RepairOptions,
  work: () => Promise<void>,
): Promise<void> {
  const lock = repairLockOf(run, home)
  for (let attempt = await lock.acquire(); attempt.kind === 'held'; attempt = await lock.acquire()) {
    const { holder } = attempt
    const release = 'If it is not running, run "tender recover --release-lock".'
    if (holder.liveness.kind === 'unknown') throw new Error(`${lockHolderText(holder)} ${release}`)
    if (holder.liveness.kind === 'alive' && holder.liveness.stopped) throw new Error(lockHolderText(holder))
    options.onProgress?.({ step: 'waiting-for-tender', pid: holder.owner?.pid ?? null })
    await sleep(POLL_MS, undefined, { signal: options.signal })
  }
  try {
    await work()
  } finally {
    await lock.release()
  }
}
