import { setTimeout as sleep } from 'node:timers/promises'
import type { Log } from '../../../shared/errors.ts'
import type { StandByWait } from '../../../shared/codex/stand-by.ts'
import { waitText } from '../../../shared/codex/words/stand-by.ts'

/** Another Tender's lock and another Tender's children give no event. */
const POLL_MS = 250

export type OnWait = (wait: StandByWait) => void

/** Waits a moment, and says what for. */
export type Pause = (wait: StandByWait) => Promise<void>

/** Each new cause is given to `onWait` and to the log, which for a command is its standard error. */
export function namedPauses(log: Log, signal?: AbortSignal, onWait?: OnWait): Pause {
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
