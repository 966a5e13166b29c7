import { execFileSync } from 'node:child_process'
import { rmSync, statfsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { defer } from './clean-up.ts'
import { tempFolder } from './temp-folder.ts'

/** Only root may mount. Use it with `runIf`. */
export const canMount = process.platform === 'linux' && process.getuid?.() === 0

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
      writeFileSync(filler, Buffer.alloc(Math.max(0, bavail * bsize - bytesLeft)))
      return () => rmSync(filler)
    },
  }
}
