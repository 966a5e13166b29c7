import { randomUUID } from 'node:crypto'
import { type AppCall, withApp } from '../main/app/socket/client.ts'
import { CHILD_ID_VARIABLE } from '../main/hosts/host.ts'
import type { Shutdown } from '../main/process/shutdown.ts'
import { dataFolder } from '../main/storage/data-folder.ts'
import type { MergeOutcome } from '../shared/merging.ts'
import { outcomeText } from '../shared/words/merging.ts'
import { listText } from '../shared/words/removal.ts'
import { EXIT, logToStderr } from './context.ts'
import { printable } from './text.ts'
import { showProgress, undoOnShutdown } from './worktree-new.ts'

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
  const use = async (call: AppCall): Promise<number> => {
    const [requestId, callerId] = [randomUUID(), process.env[CHILD_ID_VARIABLE]]
    const request = { branch, message, squash, into, whileBusy, requestId, callerId }
    const merging = call('worktree.merge-branch', { where: { folder: process.cwd() }, ...request })
    const end = undoOnShutdown(shutdown, call, requestId, () => merging.then(textOf))
    try {
      const outcome = await merging
      if (shutdown.begun) return EXIT.failed
      const isMerged = outcome.kind === 'done' || (outcome.kind === 'nothing-to-do' && outcome.isMerged)
      if (isMerged) console.log(textOf(outcome))
      else logToStderr(textOf(outcome))
      return isMerged ? EXIT.success : EXIT.failed
    } catch (error) {
      if (shutdown.begun) return EXIT.failed
      throw error
    } finally {
      end()
    }
  }
  return withApp(dataFolder(), use, { 'worktree-progress': showProgress })
}

function textOf(outcome: MergeOutcome): string {
  const details = 'files' in outcome ? [listText(outcome.files)] : outcome.kind === 'done' ? outcome.remarks : []
  return printable([outcomeText(outcome), ...details, ADVICE[outcome.kind]].filter(Boolean).join('\n'))
}
