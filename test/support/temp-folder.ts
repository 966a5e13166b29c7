import { mkdtempSync, realpathSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { defer } from './clean-up.ts'
import { isWindows } from './systems.ts'

/** A new private folder, by its real path, that goes at clean-up. Short by default, as sockets may live in it. */
export function tempFolder(prefix = 't'): string {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), prefix)))
  // Windows keeps a folder busy for a moment after the last process in it has ended.
  defer(() => fileCallsEnded().then(() => rm(folder, { recursive: true, force: true, maxRetries: isWindows ? 10 : 0 })))
  return folder
}

/** Tender's exit ends a write that is under way. Inside a test's process the write would go on, and make its folder again. */
async function fileCallsEnded(): Promise<void> {
  while (process.getActiveResourcesInfo().some((kind) => /^(FSReq|CloseReq)/.test(kind))) await setTimeout(1)
}
