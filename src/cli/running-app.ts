import { type AppCall, withApp } from '../main/app/socket/client.ts'
import { dataFolder } from '../main/storage/data-folder.ts'
import { HISTORY_WORDS } from '../shared/words/history.ts'

const LONG_WAIT_MS = 3000

export function inApp<T>(use: (call: AppCall) => Promise<T>): Promise<T> {
  return withApp(dataFolder(), use)
}

/** The workspace of the pane that this command runs in, or else the one around the current folder. */
export function callersWorkspace(call: AppCall): Promise<string | null> {
  return call('workspace.find', { workspaceId: process.env.TENDER_WORKSPACE || null, cwd: process.cwd() })
}

/** For a call that may first have to update the history's index. A terminal is told so once the wait is long. */
export function inAppWithHistory<T>(use: (call: AppCall) => Promise<T>): Promise<T> {
  const slow = setTimeout(() => process.stderr.isTTY && console.error(HISTORY_WORDS.waitingToOpen), LONG_WAIT_MS)
  return inApp(use).finally(() => clearTimeout(slow))
}
