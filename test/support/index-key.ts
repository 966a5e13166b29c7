import { createHash } from 'node:crypto'

/** How a local index is named in the data folder. It is part of the stored formats, so it is spelt out here. */
export function indexKeyOf(sqliteHome: string): string {
  return createHash('sha256').update(`local\0${sqliteHome}`).digest('hex').slice(0, 32)
}
