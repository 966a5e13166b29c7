import { fingerprintOf } from '../codex/executable.ts'
import type { Home } from '../codex/home.ts'
import { recall } from './index-memory.ts'
import type { Wish } from './index-observer.ts'
import type { Recovery } from './recovery.ts'
import type { Supervisor } from './supervisor.ts'

/** A start of Codex that has asked to pass. */
export interface Gate {
  home: Home
  executable: string
  supervisor: Supervisor
  /** Waits for `supervisor.isOpen`, through any "gave up": only the user, or `signal`, ends the wait. */
  opened(signal?: AbortSignal): Promise<void>
}

/**
 * Every Codex that Tender starts comes this way. One that met an index that is not ready would take the lease, and
 * wedge the index by ending. Nor may one meet damage, which it would discard unasked. Resolves once the index has been
 * read and this run has checked its databases, with recovery under way if it is needed.
 */
export async function approachGate(
  recovery: Recovery,
  home: Home,
  wish: Pick<Wish, 'retry' | 'startAnyway'>,
): Promise<Gate> {
  const executable = await recovery.findCodex(home)
  const [supervisor, memory, fingerprint] = await Promise.all([
    recovery.supervisorOf(home),
    recall(recovery.run, home.key),
    fingerprintOf(home.host, executable),
  ])
  await supervisor.want({ ...wish, firstStart: memory.codex !== fingerprint })
  return { home, executable, supervisor, opened: (signal) => supervisor.until(() => supervisor.isOpen, signal) }
}
