import { execFileSync } from 'node:child_process'
import { rmSync, statfsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { defer } from './clean-up.ts'
import { isLinux } from './systems.ts'
import { tempFolder } from './temp-folder.ts'

/** Only root may mount. */
export const canMount = isLinux && process.getuid?.() === 0

/** For `skip(!canMount, NEEDS_ROOT)`, which says why in the pass that runs as an ordinary user. */
export const NEEDS_ROOT = 'Only root, on Linux, can mount a tmpfs.'

export interface SmallDisk {
  path: string
  /** Takes all but `bytesLeft` of the free space, and returns the function that gives it back. */
  fill(bytesLeft?: number): () => void
}

/** A tmpfs of its own, which can really be full. It is unmounted at clean-up. */
export function smallDisk(megabytes = 1): SmallDisk {
  const path = tempFolder()
  execFileSync('mount', ['-t', 'tmpfs', '-o', `size=${megabytes}m`, 'tmpfs', path])
  defer(() => execFileSync('umount', ['--lazy', path]))
  return {
    path,
    fill(bytesLeft = 0) {
      const { bavail, bsize } = statfsSync(path)
      const filler = join(path, 'filler')
      try {
        writeFileSync(filler, Buffer.alloc(Math.max(0, bavail * bsize - bytesLeft)))
      } catch (error) {
        // A running app can take some of the room meanwhile. The disk is then full, as was asked.
        if (bytesLeft > 0 || !String(error).includes('ENOSPC')) throw error
      }
      return () => rmSync(filler)
    },
  }
}
