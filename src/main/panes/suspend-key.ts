// A program that takes Ctrl+Z for "suspend" gives up the terminal and waits for SIGCONT, which a shell sends at `fg`.
// With no shell behind it that would never come, so Tender sends it. The key still goes through, since it may be undo.
import { setTimeout as sleep } from 'node:timers/promises'
import type { Host } from '../hosts/host.ts'
import type { Child } from '../process/child.ts'

/** Ctrl+Z as a byte, in kitty's keyboard protocol, and in xterm's modifyOtherKeys. */
export const SUSPEND_KEY = /^(\x1a|\x1b\[122(:\d*)*;5(:1)?u|\x1b\[27;5;122~)+$/

/** The delay before each signal. Nothing tells when a busy program has read the key, and one too many does no harm. */
const CONTINUE_DELAYS_MS = [50, 200, 750, 2000, 7000, 20_000]

/** Continues a child's own process group. The jobs of a shell that it runs are in others, and are left to that shell. */
export async function continueAfterSuspendKey(child: Child, host: Host, signal: AbortSignal): Promise<void> {
  for (const delayMs of CONTINUE_DELAYS_MS) {
    try {
      await sleep(delayMs, null, { signal })
      const { owned } = await child.survey()
      const group = owned.filter((entry) => entry.group === child.record.leader.pid)
      await host.signal(group, 'SIGCONT')
    } catch {
      // After a listing that failed, the next signal does as well.
      if (signal.aborted) return
    }
  }
}
