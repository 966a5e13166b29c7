import { join } from 'node:path'
import logger from 'electron-log/node'
import type { Log } from '../../shared/errors.ts'

export function logFileIn(dataFolder: string): string {
  return join(dataFolder, 'logs', 'tender.log')
}

/** Opens the app's log. At 1 MB the file becomes `tender.old.log`. Nothing that a pane prints is ever logged. */
export function openLog(dataFolder: string): Log {
  // It would look for the name in the app's archive, which bundled code cannot read, and throw.
  logger.transports.file.setAppName('Tender')
  logger.transports.file.resolvePathFn = () => logFileIn(dataFolder)
  logger.transports.console.level = 'error'
  return (message, error) => (error === undefined ? logger.info(message) : logger.error(message, error))
}
