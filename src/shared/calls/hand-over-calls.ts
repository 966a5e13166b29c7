import * as z from 'zod'
import type { HandOverPlan } from '../hand-over.ts'
import { agentSpecSchema } from '../schemas/panes.ts'
import { id, path, socketCall, windowCall } from './fields.ts'
import { conversationRef } from './history-calls.ts'

const prompt = z.string().max(100_000)
const outcome = z.object({ paneId: z.string(), note: z.string(), isShortened: z.boolean() })

export const handOverCalls = {
  /** With `measures` it reads all of the conversation, to tell whether that fits. */
  'hand-over.plan': windowCall(
    z.strictObject({ conversation: conversationRef, measures: z.boolean() }),
    z.custom<HandOverPlan>(),
  ),
  /** The workspace is for a conversation whose own folder has gone. `requestId` is for `hand-over.cancel`. */
  'hand-over.start': windowCall(
    z.strictObject({
      conversation: conversationRef,
      spec: agentSpecSchema,
      prompt,
      workspaceId: id.nullable(),
      requestId: id,
    }),
    outcome,
  ),
  'hand-over.cancel': windowCall(z.strictObject({ requestId: id })),
  /** `id` may be a prefix. `home` and `cwd` are local paths, and `cwd` is for a conversation whose own folder has gone. */
  'hand-over.start-by-id': socketCall(
    z.strictObject({ id: conversationRef.shape.id, agentId: id, home: path.optional(), prompt, cwd: path }),
    outcome,
  ),
}
