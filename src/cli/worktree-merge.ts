import { CHILD_ID_VARIABLE } from '../main/hosts/host.ts'
import type { Shutdown } from '../main/process/shutdown.ts'
import type { MergeOutcome } from '../shared/merging.ts'
import { outcomeText } from '../shared/words/merging.ts'
import { listText } from '../shared/words/removal.ts'
import { EXIT, logToStderr } from './context.ts'
import { printable } from './text.ts'
import { inAppWithProgress, runUndoable } from './undoable-call.ts'

export interface MergeOptions {
  message?: string
  squash?: boolean
  into?: string
  whileBusy?: boolean
}

const ADVICE: Partial<Record<MergeOutcome['kind'], string>> = {
  'needs-message': 'Give one with -m.',
  'at-stake': 'Wait for it, or add --while-busy to take the files as they are now.',
  conflicts: 'Merge the base into the worktree and resolve them there. Merge… in the window offers to ask its agent.',
}

export function mergeWorktree(shutdown: Shutdown, branch: string, options: MergeOptions): Promise<number> {
  const { message = '', squash = false, into, whileBusy = false } = options
  return inAppWithProgress(async (call) => {
    const request = { branch, message, squash, into, whileBusy, callerId: process.env[CHILD_ID_VARIABLE] }
    return runUndoable(shutdown, call, {
      start: (requestId) => call('worktree.merge-branch', { where: { folder: process.cwd() }, requestId, ...request }),
      tooLateText: textOf,
      report(outcome) {
        if (shutdown.begun) return EXIT.failed
        const isMerged = outcome.kind === 'done' || (outcome.kind === 'nothing-to-do' && outcome.isMerged)
        if (isMerged) console.log(textOf(outcome))
        else logToStderr(textOf(outcome))
        return isMerged ? EXIT.success : EXIT.failed
      },
    })
  })
}

function textOf(outcome: MergeOutcome): string {
  const details = 'files' in outcome ? [listText(outcome.files)] : outcome.kind === 'done' ? outcome.remarks : []
  return printable([outcomeText(outcome), ...details, ADVICE[outcome.kind]].filter(Boolean).join('\n'))
}
