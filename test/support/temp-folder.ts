import { mkdtempSync, realpathSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { defer } from './clean-up.ts'

/** A new private folder, by its real path, that goes at clean-up. Short by default, as sockets may live in it. */
export function tempFolder(prefix = 't'): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), prefix)))
  defer(() => rm(folder, { recursive: true, force: true }))
  return folder
}
