// The files that are clicked in a terminal, dropped on it or pasted into it.
import * as z from 'zod'
import { LARGEST_PICTURE, PICTURE_TYPES } from '../terminal/paste.ts'
import { MOST_MENTIONS } from '../terminal/path-mentions.ts'
import { id, path, windowCall } from './fields.ts'

const pane = z.strictObject({ paneId: id })
const position = z.int().nonnegative().optional()

export const terminalCalls = {
  /** For each path, the file that it means to the pane's program, or null. */
  'pane.find-files': windowCall(
    pane.extend({ paths: z.array(path).max(MOST_MENTIONS) }),
    z.array(z.string().nullable()),
  ),
  'pane.open-file': windowCall(pane.extend({ path, line: position, column: position })),
  /** Gives the path of a private file, which is removed when Tender quits. */
  'pane.save-picture': windowCall(
    z.strictObject({
      type: z.enum(PICTURE_TYPES),
      bytes: z.instanceof(Uint8Array).refine(({ length }) => length <= LARGEST_PICTURE.bytes, LARGEST_PICTURE.refusal),
    }),
    z.string(),
  ),
  /** Each path as it is to be pasted. */
  'pane.quote-paths': windowCall(pane.extend({ paths: z.array(path).max(1000) }), z.array(z.string())),
}
