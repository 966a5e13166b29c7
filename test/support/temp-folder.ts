import { mkdtempSync, realpathSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { defer } from './clean-up.ts'
import { isWindows } from './systems.ts'

/** A new private folder, by its real path, that goes at clean-up. Short by default, as sockets may live in it. */
export function tempFolder(prefix = 't'): string {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), prefix)))
  // Windows keeps a folder busy for a moment after the last process in it has ended.
  defer(() => rm(folder, { recursive: true, force: true, maxRetries: isWindows ? 10 : 0 }))
  return folder
}
