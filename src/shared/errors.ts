export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

/** The `code` of a Node or SQLite error, such as `ENOENT`. */
export function codeOf(error: unknown): string | null {
  return typeof error === 'object' && error !== null && 'code' in error ? String(error.code) : null
}

/** A `catch` handler that gives null where nothing is at a path. It throws any other error again. */
export function nullIfMissing(error: unknown): null {
  if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return null
  throw error
}

/** Where a failure goes when nobody is waiting for the result. */
export type Log = (message: string, error?: unknown) => void

/** A `catch` handler for a write that can be done without on a full disk. It throws any other error again. */
export function ignoreFullDisk(error: unknown): void {
  if (codeOf(error) !== 'ENOSPC' && codeOf(error) !== 'EDQUOT') throw error
}
