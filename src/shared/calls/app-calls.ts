import * as z from 'zod'
import type { AppState } from '../app-state.ts'
import { settingsSchema } from '../schemas/settings.ts'
import { anyCall, id, nothing, path, socketCall, windowCall } from './fields.ts'

export const appCalls = {
  'app.state': anyCall(nothing, z.custom<AppState>()),
  /** Asks for `state` events: the whole state, and then each change. It takes the place of an earlier subscription. */
  'app.subscribe': anyCall(nothing),
  'app.versions': windowCall(nothing, z.record(z.string(), z.string())),
  'app.diagnostics': windowCall(nothing, z.string()),
  'app.accept-message': windowCall(z.strictObject({ messageId: id })),
  'app.saw-message': windowCall(z.strictObject({ messageId: id })),
  'app.dismiss-message': windowCall(z.strictObject({ messageId: id })),
  'app.save-settings': windowCall(settingsSchema),
  'leftover.stop': windowCall(z.strictObject({ childId: id, pid: z.int().positive() })),
  'leftover.forget': windowCall(z.strictObject({ childId: id })),
  'interrupted.restart-tasks': windowCall(nothing),
  'interrupted.continue-turns': windowCall(nothing),
  'interrupted.dismiss': windowCall(nothing),
  'quit.request': windowCall(nothing),
  /** Confirms that the window shows the question. Without it, a native dialog asks. */
  'quit.shown': windowCall(z.strictObject({ questionId: id })),
  'quit.answer': windowCall(
    z.strictObject({
      questionId: id,
      choice: z.enum(['now', 'after-index', 'when-done', 'keep-running', 'cancel']),
      stopDetached: z.boolean(),
      /** For `when-done`: the ids of the work to wait for. */
      awaited: z.array(z.string()).optional(),
    }),
  ),
}

/** These need Electron, so `desktop/` has their handlers. */
export const desktopCalls = {
  'app.raise': socketCall(nothing),
  'app.open-link': windowCall(z.strictObject({ url: z.string().max(100_000) })),
  'app.reveal': windowCall(z.strictObject({ path })),
  'app.choose': windowCall(
    z.strictObject({ what: z.enum(['folder', 'file']), startAt: path.optional() }),
    z.string().nullable(),
  ),
  'app.edit': windowCall(z.strictObject({ action: z.enum(['copy', 'paste', 'selectAll']) })),
  'app.context-menu': windowCall(nothing),
  'app.copy': windowCall(z.strictObject({ text: z.string().max(10_000_000) })),
  'app.show-log': windowCall(nothing),
}
