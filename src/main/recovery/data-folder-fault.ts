import { rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { codeOf, messageOf } from '../../shared/errors.ts'
import type { Failure } from '../../shared/start-failures.ts'
import { randomId } from '../process/identity.ts'
import type { Run } from '../process/run.ts'

const CANNOT_WRITE = ['ENOSPC', 'EDQUOT', 'EROFS', 'EACCES', 'EPERM']

/** Null unless a write of Tender's own has failed with `error`. Codex is not to blame for that. */
export function dataFolderFault({ dataFolder }: Run, error: unknown): Failure | null {
  const isWrite = CANNOT_WRITE.includes(codeOf(error) ?? '')
  return isWrite ? { kind: 'data-folder', detail: messageOf(error), paths: [dataFolder] } : null
}

/** Tries a write. Null if it works. */
export async function probeDataFolder(run: Run): Promise<Failure | null> {
  const path = join(run.dataFolder, `probe-${randomId()}`)
  try {
    await writeFile(path, 'probe')
    return null
  } catch (error) {
    return { kind: 'data-folder', detail: messageOf(error), paths: [run.dataFolder] }
  } finally {
    await rm(path, { force: true }).catch(() => {})
  }
}
