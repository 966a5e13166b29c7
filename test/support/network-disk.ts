import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { closeSync, openSync } from 'node:fs'
import { join } from 'node:path'
import { defer } from './clean-up.ts'
import { canMount } from './small-disk.ts'
import { tempFolder } from './temp-folder.ts'

/** For `skip(!canMountFuse(), NEEDS_FUSE)`. */
export const NEEDS_FUSE = 'Only root, on Linux with /dev/fuse, can make a mount that does not answer.'

export function canMountFuse(): boolean {
  try {
    if (canMount) closeSync(openSync('/dev/fuse', 'r+'))
    return canMount
  } catch {
    return false
  }
}

/**
 * `silent` reads no request, so that a caller can still be killed. `holding` reads them and does not reply, after which
 * not even SIGKILL ends a caller. `detached` is silent and lazily unmounted.
 */
type Mode = 'answering' | 'silent' | 'holding' | 'detached'

export interface NetworkDisk {
  path: string
  /** One of the folders that it has, which are all empty. */
  folder(number: number): string
  become(mode: Mode): Promise<void>
}

/** A real mount that can stop answering, as when its server is gone. It is aborted and unmounted at clean-up. */
export async function networkDisk(path = tempFolder()): Promise<NetworkDisk> {
  const script = join(import.meta.dirname, 'network-disk-server.ts')
  const server = spawn(process.execPath, [script, path], { stdio: ['pipe', 'pipe', 'inherit'] })
  const exited = once(server, 'exit')
  server.stdin.on('error', () => {})
  const end = () => (server.stdin.end(), exited)
  defer(end)
  async function become(mode: Mode) {
    server.stdin.write(`${mode}\n`)
    await Promise.race([
      once(server.stdout, 'data'),
      exited.then(() => Promise.reject(new Error('The mount is gone.'))),
    ])
    // What the test has started since is cleaned up first, and must not be stuck then.
    defer(end)
  }
  await become('answering')
  return { path, folder: (number) => join(path, `folder ${number}`), become }
}
