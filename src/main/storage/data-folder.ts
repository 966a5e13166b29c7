import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { plainPath } from '../../shared/paths.ts'

/** Where the app and the CLI keep all of their state. */
export function dataFolder(env: NodeJS.ProcessEnv = process.env, platform = process.platform): string {
  if (env.TENDER_DATA_DIR) return plainPath(resolve(env.TENDER_DATA_DIR))
  if (platform === 'darwin') return join(homedir(), 'Library', 'Application Support', 'Tender')
  // Not the roaming profile: locks and records describe one machine.
  if (platform === 'win32') return join(env.LOCALAPPDATA || join(homedir(), 'AppData', 'Local'), 'Tender')
  return join(env.XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'tender')
}
