import { CodexError } from '../home/failure.ts'
import { type Home, relocateHome } from '../home/home.ts'
import { readIndexMemory } from './index-memory.ts'
import type { IndexRequest } from './index-observer.ts'
import type { Recovery } from './recovery.ts'
import type { Supervisor } from './supervisor.ts'

/** A start of Codex that has asked to pass. */
export interface Gate {
  /** As it was last located, which `opened` does again after a wait. */
  home: Home
  executable: string
  supervisor: Supervisor
  /** Waits for `supervisor.isOpen`, through any "gave up": only the user, or `signal`, ends the wait. */
  opened(signal?: AbortSignal): Promise<void>
}

/**
 * Reads the index, checks its databases, and starts a recovery if one is needed. Every Codex that Tender starts comes
 * this way: on an index that is not ready it would take the lease and wedge the index by ending, and it would discard
 * a damaged database unasked.
 */
export async function approachGate(
  recovery: Recovery,
  home: Home,
  request: Pick<IndexRequest, 'retry' | 'startAnyway'>,
): Promise<Gate> {
  const [{ executable, fingerprint }, memory] = await Promise.all([
    recovery.builds.find(home),
    readIndexMemory(recovery.run, home.key),
  ])
  const supervisor = await recovery.supervisorOf(home)
  await supervisor.want({ ...request, firstStart: memory.codex !== fingerprint })
  const hasToWait = !supervisor.isOpen
  const gate: Gate = {
    home,
    executable,
    supervisor,
    async opened(signal) {
      await supervisor.until(() => supervisor.isOpen, signal)
      // The config may have changed during the wait, and would then lead Codex to an index that nobody has checked.
      if (!hasToWait) return
      gate.home = await relocateHome(home)
      // Codex may have been replaced too, and the index that is now ready is the new one's.
      gate.executable = await recovery.findCodex(gate.home)
    },
  }
  return gate
}

/** The failure with which a supervisor has given up. */
export class GaveUp extends CodexError {}

/** The gate waits through a "gave up" for the user's Retry. This aborts `work` instead, and rejects with `GaveUp`. */
export async function failOnGiveUp<T>(supervisor: Supervisor, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const givenUp = new AbortController()
  const stopFollowing = supervisor.follow(({ failure }) => {
    if (failure) givenUp.abort(new GaveUp(failure.kind, failure.detail, failure.paths))
  })
  try {
    return await work(givenUp.signal)
  } catch (error) {
    throw givenUp.signal.reason ?? error
  } finally {
    stopFollowing()
  }
}
