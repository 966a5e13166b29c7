import type { AppServer } from '../../app-server/app-server.ts'
import { CodexError } from '../../home/failure.ts'
import type { Home } from '../../home/home.ts'
import type { Recovery } from '../../recovery/recovery.ts'
import type { RepairOptions } from '../../recovery/repair-lock.ts'
import { shortCall } from '../../recovery/short-call.ts'

/** A page of a scan reads a hundred conversations whole, and some are hundreds of megabytes. */
const ANSWER_MS = 600_000

/** Waits until the index is complete. False if its supervisor has given up, or if its rows cannot be read. */
export async function waitForIndex(recovery: Recovery, home: Home, options: RepairOptions): Promise<boolean> {
  const supervisor = await recovery.supervisorOf(home)
  await supervisor.want()
  const isSettled = (): boolean => supervisor.isOpen || supervisor.status.phase === 'gave-up'
  if (!isSettled()) options.onProgress?.({ step: 'waiting-for-index' })
  await supervisor.until(isSettled, options.signal)
  return supervisor.isOpen && supervisor.status.verdict.state === 'ready'
}

/** A short call that fails when the supervisor gives up, where any other would wait for the user's Retry. */
export async function repairCall(
  recovery: Recovery,
  home: Home,
  { signal, onProgress }: RepairOptions,
  use: (server: AppServer) => Promise<void>,
): Promise<void> {
  const supervisor = await recovery.supervisorOf(home)
  const ended = new AbortController()
  const abortIfGivenUp = (): void => {
    const { failure } = supervisor.status
    if (failure) ended.abort(new CodexError(failure.kind, failure.detail, failure.paths))
  }
  const abort = (): void => ended.abort(signal?.reason)
  signal?.throwIfAborted()
  signal?.addEventListener('abort', abort)
  supervisor.on('change', abortIfGivenUp)
  try {
    const onDeferred = (): void => onProgress?.({ step: 'waiting-for-index' })
    const options = { label: `Mending ${home.path}`, signal: ended.signal, onDeferred, timeoutMs: ANSWER_MS }
    await shortCall(recovery, home, options, use)
  } catch (error) {
    throw ended.signal.aborted ? ended.signal.reason : error
  } finally {
    signal?.removeEventListener('abort', abort)
    supervisor.off('change', abortIfGivenUp)
  }
}
