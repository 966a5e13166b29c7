import { statfs } from 'node:fs/promises'
import type { Finding } from '../../../../shared/codex/findings.ts'
import { size } from '../../../../shared/words/figures.ts'
import type { Home } from '../../home/home.ts'
import { pathsInFolder } from '../../home/host-files.ts'
import { FULL_DISK_BYTES } from '../../index/verdict.ts'
import { finding, pathsOf, sizeText } from './finding.ts'

/** A disk is nearly full below both: a day of work can write this much. */
const NEARLY_FULL_BYTES = 100e6
const NEARLY_FULL_SHARE = 0.02

const LARGEST_NAMED = 3

export interface Space {
  folder: string
  freeBytes: number
  state: 'full' | 'nearly-full' | 'enough'
}

/** Of the disks that hold the index, the conversations and the home, the one with the least room. */
export async function leastSpace({ host, path, sqliteHome }: Home): Promise<Space | null> {
  const spaces: Space[] = []
  for (const folder of new Set([path, sqliteHome, host.path.join(path, 'sessions')])) {
    const disk = await statfs(host.outsidePath(folder)).catch(() => null)
    // A file system that does not count its blocks or its files reports none of either.
    if (!disk?.blocks) continue
    const freeBytes = disk.files > 0 && disk.ffree === 0 ? 0 : disk.bavail * disk.bsize
    const isLow = freeBytes < Math.min(NEARLY_FULL_BYTES, disk.blocks * disk.bsize * NEARLY_FULL_SHARE)
    spaces.push({ folder, freeBytes, state: freeBytes < FULL_DISK_BYTES ? 'full' : isLow ? 'nearly-full' : 'enough' })
  }
  return spaces.sort((a, b) => a.freeBytes - b.freeBytes)[0] ?? null
}

export async function checkDiskSpace(home: Home): Promise<Finding | null> {
  const space = await leastSpace(home)
  if (space === null || space.state === 'enough') return null
  const { folder, freeBytes, state } = space
  const paths = await pathsInFolder(home, folder)
  const sizes = await home.reader.measure(paths.map((path) => home.host.outsidePath(path)))
  const entries = sizes.map((measured, at) => ({ path: paths[at] ?? '', ...measured }))
  const largest = entries.sort((a, b) => b.bytes - a.bytes).slice(0, LARGEST_NAMED)
  const list = largest.map((entry) => `${entry.path} (${sizeText(entry)})`).join(', ')
  return finding('disk-full', {
    severity: state === 'full' ? 'error' : 'warning',
    summary:
      state === 'full' ? lackOfSpace(folder, freeBytes) : `The disk of ${folder} has only ${size(freeBytes)} free.`,
    advice:
      'What Codex has saved is safe. On a full disk it still answers, but saves nothing new, and may call its ' +
      `database damaged. Free some space.${list && ` The largest here: ${list}.`}`,
    count: 1,
    paths: pathsOf(largest),
  })
}

export function lackOfSpace(folder: string, freeBytes: number): string {
  return `No space is left on the disk of ${folder}: only ${size(freeBytes)} is free.`
}
