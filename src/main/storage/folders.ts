import { readdir } from 'node:fs/promises'
import { codeOf } from '../../shared/errors.ts'

/** The names in a folder that Tender makes on first use. */
export function namesIn(folder: string): Promise<string[]> {
  return readdir(folder).catch((error: unknown) => (codeOf(error) === 'ENOENT' ? [] : Promise.reject(error)))
}
