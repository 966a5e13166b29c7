import * as z from 'zod'
import type { LastExchange } from '../overview.ts'
import type { PromptOutcome } from '../prompts.ts'
import { id, windowCall } from './fields.ts'

const pane = z.strictObject({ paneId: id })

export const overviewCalls = {
  /** Names the panes that are being read in the Overview, which covers all others. Null once it has been closed. */
  'overview.show': windowCall(z.strictObject({ paneIds: z.array(id).max(1).nullable() })),
  /** Null for a pane that has been closed. */
  'overview.read': windowCall(pane, z.custom<LastExchange | null>()),
  /** Resolves once the agent has the text as a prompt. It refuses where `prompt.send` would wait for the user. */
  'overview.reply': windowCall(pane.extend({ text: z.string().min(1) }), z.custom<PromptOutcome>()),
}
