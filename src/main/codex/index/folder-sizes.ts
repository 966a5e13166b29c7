// How much room files and folders take. A home can hold millions of abandoned files, so every walk has a limit.
import { lstatSync, opendirSync, type Stats } from 'node:fs'
import { join } from 'node:path'

/** A local disk gives this many entries in a quarter of a second. */
const ENTRIES_EACH = 50_000

/** For all the paths of one call. A network drive or a WSL distro is a hundred times slower. */
const TIME_MS = 3000

/** Each path gets this many however late it is, so that a small folder is never cut short. */
const ENTRIES_AT_LEAST = 500

export interface Size {
  bytes: number
  /** The walk stopped at its limit, so there is more. */
  isPartial: boolean
}

export interface Limits {
  entries?: number
  /** Paths that are left out, with all that is below them. */
  except?: string[]
}

/** The size of each path, with all that is below it. No link is followed, and what cannot be read counts as nothing. */
export function measure(paths: string[], { entries = ENTRIES_EACH, except = [] }: Limits = {}): Size[] {
  const deadline = performance.now() + TIME_MS
  const skipped = new Set(except)
  return paths.map((root) => {
    let [bytes, seen] = [0, 0]
    for (const found of walk(root, skipped)) {
      if (seen > entries || (seen > ENTRIES_AT_LEAST && performance.now() > deadline)) return { bytes, isPartial: true }
      seen += 1
      if (found.isFile()) bytes += found.size
    }
    return { bytes, isPartial: false }
  })
}

function* walk(path: string, skipped: Set<string>): Generator<Stats> {
  if (skipped.has(path)) return
  try {
    const found = lstatSync(path)
    yield found
    if (!found.isDirectory()) return
    const folder = opendirSync(path)
    try {
      for (let entry; (entry = folder.readSync());) yield* walk(join(path, entry.name), skipped)
    } finally {
      folder.closeSync()
    }
  } catch {
    // Files come and go during a walk.
  }
}
