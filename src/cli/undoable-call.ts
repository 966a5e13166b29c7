// Calls that change a repository, and that a Ctrl-C undoes.
import { randomUUID } from 'node:crypto'
import { type AppCall, withApp } from '../main/app/socket/client.ts'
import type { Shutdown } from '../main/process/shutdown.ts'
import { dataFolder } from '../main/storage/data-folder.ts'
import { messageOf } from '../shared/errors.ts'
import type { MakingProgress } from '../shared/workspace.ts'
import { EXIT, logToStderr } from './context.ts'
import { printable } from './text.ts'

interface UndoableCall<T> {
  start(requestId: string): Promise<T>
  /** The words for a request that was past undoing. */
  tooLateText(result: T): string
  /** Prints the result, and gives the exit status. */
  report(result: T): number | Promise<number>
}

/** After a Ctrl-C the command cancels its request, and stays until all is undone, so that the next one finds the repository as it was. */
export async function runUndoable<T>(
  shutdown: Shutdown,
  call: AppCall,
  { start, tooLateText, report }: UndoableCall<T>,
): Promise<number> {
  const requestId = randomUUID()
  const result = start(requestId)
  let isOver = false
  shutdown.add('stop-starting', 'wait until the worktree is undone', async () => {
    if (isOver) return
    await call('worktree.cancel', { requestId })
    logToStderr(await result.then(tooLateText, messageOf))
  })
  try {
    return await report(await result)
  } catch (error) {
    if (shutdown.begun) return EXIT.failed
    throw error
  } finally {
    isOver = true
  }
}

/** Shows what git and its hooks print, and what the app waits for, on standard error. */
export function inAppWithProgress<T>(use: (call: AppCall) => Promise<T>): Promise<T> {
  return withApp(dataFolder(), use, { 'worktree-progress': showProgress })
}

function showProgress({ kind, text }: MakingProgress): void {
  if (kind === 'wait') logToStderr(`${printable(text)} Ctrl-C undoes it all.`)
  else process.stderr.write(printable(text.replace(/\r\n?/g, '\n')))
}
