import * as z from 'zod'
import { settingsSchema } from '../settings.ts'
import { id, nothing, path } from './fields.ts'

export const appCalls = {
  /** Asks for a `state` event. The page calls it once, when it is listening. */
  'app.ready': nothing,
  'app.open-link': z.strictObject({ url: z.string().max(100_000) }),
  'app.reveal': z.strictObject({ path }),
  'app.choose-folder': nothing,
  'app.pick-codex': nothing,
  'app.edit': z.strictObject({ action: z.enum(['copy', 'paste', 'selectAll']) }),
  'app.context-menu': nothing,
  'app.copy': z.strictObject({ text: z.string().max(100_000) }),
  'app.copy-diagnostics': nothing,
  'app.show-log': nothing,
  'app.dismiss-message': z.strictObject({ messageId: id }),
  'app.save-settings': settingsSchema,
  'leftover.stop': z.strictObject({ childId: id, pid: z.int().positive() }),
  'leftover.forget': z.strictObject({ childId: id }),
  'quit.request': nothing,
  /** Proof that the window is able to ask. Without it, Tender quits unasked. */
  'quit.shown': nothing,
  'quit.answer': z.strictObject({ choice: z.enum(['now', 'after-index', 'cancel']), stopDetached: z.boolean() }),
}

export interface AppResults {
  'app.choose-folder': string | null
}
