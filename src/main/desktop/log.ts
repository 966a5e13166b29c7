import { join } from 'node:path'
import type { Log } from '../../shared/errors.ts'

export function logFileIn(dataFolder: string): string {
  return join(dataFolder, 'logs', 'tender.log')
}

/** Opens the app's log. At 1 MB the file becomes `tender.old.log`. Nothing that a pane prints is ever logged. */
export function openLog(dataFolder: string): Log {
  // The library is slow to load, and most launches have nothing to log before the window is up.
  const load = async () => {
    const { default: logger } = await import('electron-log/node')
    // It would look for the name in the app's archive, which bundled code cannot read, and throw.
    logger.transports.file.setAppName('Tender')
    logger.transports.file.resolvePathFn = () => logFileIn(dataFolder)
    logger.transports.console.level = 'error'
    return logger
  }
  let loading: ReturnType<typeof load> | undefined
  return (message, error) =>
    void (loading ??= load()).then((logger) =>
      error === undefined ? logger.info(message) : logger.error(message, error),
    )
}
