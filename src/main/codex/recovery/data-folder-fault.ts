import { mkdir, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import * as z from 'zod'
import type { Failure } from '../../../shared/codex/start-failures.ts'
import { messageOf } from '../../../shared/errors.ts'
import { randomId } from '../../process/identity.ts'
import type { Run } from '../../process/run.ts'

const CANNOT_WRITE = ['ENOSPC', 'EDQUOT', 'EROFS', 'EACCES', 'EPERM']

/** A write to an open file names no path. */
const systemError = z.object({ code: z.string(), syscall: z.string(), path: z.string().optional() })

/** Null unless a write of Tender's own has failed with `error`. Codex is not to blame for that. */
export function dataFolderFault({ dataFolder }: Run, error: unknown): Failure | null {
  const { data } = systemError.safeParse(error)
  if (!data) return null
  const { code, syscall, path } = data
  // The path decides, since under a folder that could not be made, every error says only that a file is missing.
  const isOurs =
    path === undefined
      ? CANNOT_WRITE.includes(code)
      : path.startsWith(dataFolder) || (syscall === 'mkdir' && dataFolder.startsWith(path))
  return isOurs ? { kind: 'data-folder', detail: messageOf(error), paths: [dataFolder] } : null
}

/** Tries a write. Null if it works. */
export async function probeDataFolder(run: Run): Promise<Failure | null> {
  const path = join(run.dataFolder, `probe-${randomId()}`)
  try {
    await mkdir(run.dataFolder, { recursive: true, mode: 0o700 })
    await writeFile(path, 'probe')
    return null
  } catch (error) {
    return { kind: 'data-folder', detail: messageOf(error), paths: [run.dataFolder] }
  } finally {
    await rm(path, { force: true }).catch(() => {})
  }
}
