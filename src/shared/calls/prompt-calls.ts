import * as z from 'zod'
import type { AgentSpec } from '../panes.ts'
import { PROMPT_SUBJECTS, type PromptOutcome } from '../prompts.ts'
import { paneSpecSchema } from '../schemas/panes.ts'
import { id, windowCall } from './fields.ts'

export const recipient = z.union([
  z.strictObject({ paneId: id }),
  z.strictObject({ spec: paneSpecSchema.refine((spec): spec is AgentSpec => spec.kind === 'agent') }),
])

const prompt = z.strictObject({ workspaceId: id, subject: z.enum(PROMPT_SUBJECTS) })

export const promptCalls = {
  /** Resolves once the agent has the prompt, or the user has cancelled. It outlasts a reload of the page. */
  'prompt.send': windowCall(prompt.extend({ to: recipient, text: z.string().min(1) }), z.custom<PromptOutcome>()),
  'prompt.cancel': windowCall(prompt),
  'continuation.at-reset': windowCall(z.strictObject({ paneId: id })),
  'continuation.cancel': windowCall(z.strictObject({ paneId: id })),
}
