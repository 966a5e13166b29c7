import * as z from 'zod'
import type { PromptOutcome } from '../prompts.ts'
import { commentedLinesSchema, commentText, diffStyleSchema } from '../schemas/review.ts'
import { id, nothing, path, windowCall } from './fields.ts'
import { recipient } from './prompt-calls.ts'

const workspace = z.strictObject({ workspaceId: id })
const comment = workspace.extend({ commentId: id })

export const reviewCalls = {
  /** Begins a comment, with an empty draft. */
  'review.add': windowCall(comment.extend({ lines: commentedLinesSchema })),
  /** A comment that is left with neither a text nor a draft is deleted. */
  'review.edit': windowCall(comment.extend({ text: commentText.optional(), draft: commentText.nullable() })),

  'review.mark': windowCall(workspace.extend({ file: path, isViewed: z.boolean() })),
  /** Sends the finished comments as one prompt, and deletes them once the agent has it. */
  'review.send': windowCall(workspace.extend({ to: recipient }), z.custom<PromptOutcome>()),
  /** That prompt, for the clipboard. */
  'review.prompt': windowCall(workspace, z.string()),
  'review.style': windowCall(nothing, diffStyleSchema),
  'review.set-style': windowCall(diffStyleSchema),
}
