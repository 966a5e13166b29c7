import { readlink } from 'node:fs/promises'
import type { Host } from './host.ts'

/** The folder that a process is in, or null where that cannot be read, as on Windows. */
export async function workingFolderOf(host: Host, pid: number): Promise<string | null> {
  try {
    if (host.id !== 'local') return (await host.exec('/bin/readlink', ['-n', `/proc/${pid}/cwd`])) || null
    if (process.platform === 'linux') return await readlink(`/proc/${pid}/cwd`)
    if (process.platform !== 'darwin') return null
    const fields = await host.exec('/usr/sbin/lsof', ['-a', '-d', 'cwd', '-p', String(pid), '-Fn'], {
      env: { LC_ALL: 'en_US.UTF-8' },
    })
    return /^n(.+)$/m.exec(fields)?.[1] ?? null
  } catch {
    return null
  }
}
