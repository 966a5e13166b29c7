import { join } from 'node:path'
import electronLog from 'electron-log/node'
import type { Log } from '../../shared/errors.ts'

export function logFileIn(dataFolder: string): string {
  return join(dataFolder, 'logs', 'tender.log')
}

/** Opens the app's log. At 1 MB the file becomes `tender.old.log`. Nothing that a pane prints is ever logged. */
export function openLog(dataFolder: string): Log {
  electronLog.transports.file.resolvePathFn = () => logFileIn(dataFolder)
  electronLog.transports.console.level = 'error'
  return (message, error) => (error === undefined ? electronLog.info(message) : electronLog.error(message, error))
}
