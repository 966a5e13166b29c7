import * as z from 'zod'
import { path } from '../../../shared/calls/fields.ts'
import { CODEX_AGENT, type CodexAction } from '../../../shared/codex/panes.ts'
import { PRINTED_CAUSES } from '../../../shared/codex/start-failures.ts'
import type { PaneAction } from '../../../shared/panes.ts'

const actionSchema = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('hint'),
    hint: z.strictObject({ cause: z.enum(PRINTED_CAUSES), folder: path.nullable() }),
  }),
  z.strictObject({ type: z.enum(['dismiss-diagnosis', 'start-now']) }),
])

/** Null for an action that is not Codex's. Throws for one that is, and is malformed. */
export function codexActionIn(action: PaneAction): CodexAction | null {
  return action.type === 'agent' && action.agent === CODEX_AGENT ? actionSchema.parse(action.payload) : null
}
