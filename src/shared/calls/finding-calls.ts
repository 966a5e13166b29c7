import * as z from 'zod'
import { id, path } from './fields.ts'

const finding = z.strictObject({ key: id, findingId: path })

export const findingCalls = {
  /** The window has shown the user what the remedy changes. */
  'finding.remedy': finding,
  /** Opens a shell with the finding's command typed, and does not press Enter. */
  'finding.type-command': finding,
  'finding.resume': finding.extend({ homeId: id, conversationId: id }),
}
