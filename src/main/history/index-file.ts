// The files of the index, and the errors that say what has become of them.
import { rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { codeOf } from '../../shared/errors.ts'

/** Errors lose their code between threads, so these two are told by their messages. */
export const DAMAGED = 'The history index was damaged.'
export const REPLACED = 'The history index was deleted during an update.'

export function indexPath(dataFolder: string): string {
  return join(dataFolder, 'history.sqlite')
}

/** The journals come first, so that none is left to be applied to a new index. */
export function filesOf(path: string): string[] {
  return [`${path}-journal`, `${path}-wal`, `${path}-shm`, path]
}

export function deleteIndex(path: string): void {
  // On Windows, a search in another Tender holds the files for a moment. Only a recursive `rm` tries again.
  for (const file of filesOf(path)) rmSync(file, { force: true, recursive: true, maxRetries: 5 })
}

/** Differs once the file has been deleted, or replaced, for as long as the old one is open. */
export function identityOf(path: string): bigint | undefined {
  return statSync(path, { bigint: true, throwIfNoEntry: false })?.ino
}

/** Whether an error, met while using the index, shows that its contents are not what Tender wrote. */
export function isDamage(error: unknown): boolean {
  // SQLITE_ERROR is for a table that is missing. A garbled passage is no JSON.
  return (
    error instanceof SyntaxError || /^SQLITE_(CORRUPT|NOTADB|ERROR|CONSTRAINT|IOERR_SHORT)/.test(codeOf(error) ?? '')
  )
}
