import { stat } from 'node:fs/promises'
import { codeOf } from '../../../shared/errors.ts'
import type { Home } from '../home/home.ts'

/** Keeps the queue of file operations short, for the rest of the app. */
const LOOKS_AT_ONCE = 64

/** Null if it cannot be seen. */
export async function sizeOf({ host }: Home, path: string): Promise<number | null> {
  return (await stat(host.outsidePath(path)).catch(() => null))?.size ?? null
}

/** Only "no such file" proves it. */
export function isGone({ host }: Home, path: string): Promise<boolean> {
  return stat(host.outsidePath(path)).then(
    () => false,
    (error: unknown) => codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR',
  )
}

export async function inBatches<T>(items: T[], step: (item: T) => Promise<void>): Promise<void> {
  for (let at = 0; at < items.length; at += LOOKS_AT_ONCE) {
    await Promise.all(items.slice(at, at + LOOKS_AT_ONCE).map(step))
  }
}
