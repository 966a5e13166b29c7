// A typed `codex` starts a daemon and an updater, in sessions of their own, and notes their PIDs in its home.
import { readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import * as z from 'zod'
import { CODEX_HELPERS } from '../../../shared/codex/words/daemon.ts'
import type { Leftover } from '../../../shared/processes.ts'
import { jsonOf } from '../../conversations/file-lines.ts'
import type { CodexServices } from './codex-services.ts'

const recordSchema = z.object({ pid: z.number() })

/** Says which of the two a detached process is. This only names it, and is no proof of whose it is. */
export async function daemonProcess(
  { pid, name }: Leftover,
  { homes, run }: CodexServices,
): Promise<Leftover['known']> {
  if (pid === null || !name.startsWith('codex')) return undefined
  const listed = homes.all.flatMap(({ located }) => located?.host.outsidePath(located.path) ?? [])
  const named = (await run.hosts.local.commandOf(pid).catch(() => null))?.variables?.CODEX_HOME
  for (const home of named ? [named, ...listed] : listed) {
    const folder = join(home, 'app-server-daemon')
    for (const file of await readdir(folder).catch(() => [])) {
      const record = file.endsWith('.pid') ? await readFile(join(folder, file)).then(jsonOf, () => null) : null
      if (recordSchema.safeParse(record).data?.pid === pid)
        return file.includes('updater') ? CODEX_HELPERS.updater : CODEX_HELPERS.daemon
    }
  }
  return undefined
}
