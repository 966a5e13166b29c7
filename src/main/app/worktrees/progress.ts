import { stripVTControlCharacters } from 'node:util'
import type { MakingProgress } from '../../../shared/workspace.ts'

/** A step that is over sooner, and prints nothing, is not worth a line. */
const QUIET_MS = 1000

/** Output is sent in batches, of which only the end is kept, so that a hook that floods cannot hold up the window. */
const BATCH_MS = 50
const BATCH_LENGTH = 64_000

export interface ProgressReporter {
  onWait(text: string): void
  onOutput(text: string): void
  /** Sends the output that is left. */
  end(): void
}

/** Names what a making waits for, once that has taken a while or has printed something, and passes its output on. */
export function progressReporter(send: (progress: MakingProgress) => void): ProgressReporter {
  let unsaid: string | null = null
  let output = ''
  let waitTimer: NodeJS.Timeout | undefined
  let outputTimer: NodeJS.Timeout | undefined

  const sayWait = (): void => {
    if (unsaid !== null) send({ kind: 'wait', text: unsaid })
    unsaid = null
  }
  const flush = (): void => {
    clearTimeout(outputTimer)
    outputTimer = undefined
    if (output !== '') send({ kind: 'output', text: stripVTControlCharacters(output) })
    output = ''
  }
  const end = (): void => {
    clearTimeout(waitTimer)
    flush()
  }
  return {
    end,
    onWait(text) {
      end()
      unsaid = text
      waitTimer = setTimeout(sayWait, QUIET_MS)
    },
    onOutput(text) {
      sayWait()
      output = (output + text).slice(-BATCH_LENGTH)
      outputTimer ??= setTimeout(flush, BATCH_MS)
    },
  }
}
