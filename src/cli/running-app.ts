import { type AppCall, withApp } from '../main/app/socket/client.ts'
import { dataFolder } from '../main/storage/data-folder.ts'

export function inApp<T>(use: (call: AppCall) => Promise<T>): Promise<T> {
  return withApp(dataFolder(), use)
}

/** The workspace of the pane that this command runs in, or else the one around the current folder. */
export function callersWorkspace(call: AppCall): Promise<string | null> {
  return call('workspace.find', { workspaceId: process.env.TENDER_WORKSPACE || null, cwd: process.cwd() })
}
