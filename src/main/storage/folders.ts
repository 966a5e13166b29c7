import { readdir } from 'node:fs/promises'
import { codeOf } from '../../shared/errors.ts'

/** The names in a folder that Tender makes on first use. */
export async function namesIn(folder: string): Promise<string[]> {
  try {
    return await readdir(folder)
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return []
    throw error
  }
}
