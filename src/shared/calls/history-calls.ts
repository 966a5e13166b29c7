import * as z from 'zod'
import {
  type HistoryProject,
  type HistoryResults,
  QUERY_CHARACTERS,
  type ResumeOutcome,
  type TranscriptPage,
} from '../history/history.ts'
import { id, nothing, path, socketCall, windowCall } from './fields.ts'

export const conversationRef = z.strictObject({
  agent: id,
  account: z.strictObject({ hostId: id, path }),
  id: z.string().min(1).max(500),
})

export const historyCalls = {
  /** Answers from the index as it is. A newer search ends this one, which then gives null. */
  'history.search': windowCall(
    z.strictObject({
      query: z.string().max(QUERY_CHARACTERS),
      agent: id.optional(),
      folders: z.array(path).max(100).optional(),
      since: z.number().optional(),
      limit: z.int().min(1).max(1000),
    }),
    z.custom<HistoryResults | null>(),
  ),
  /** Null for a conversation that is no longer there. */
  'history.transcript': windowCall(
    z.strictObject({
      conversation: conversationRef,
      passage: z.int().min(1),
      direction: z.enum(['around', 'earlier', 'later']),
    }),
    z.custom<TranscriptPage | null>(),
  ),
  /** The latest first. */
  'history.projects': windowCall(nothing, z.custom<HistoryProject[]>()),
  /** Brings the index up to date, and resolves when it is. A failure goes to the app's state. */
  'history.refresh': windowCall(nothing),
  /** The label of each agent whose conversations are read, installed or not, by its id. */
  'history.agents': windowCall(nothing, z.custom<Record<string, string>>()),
  /** Opens it in a pane, or goes to the pane that has it. `folder` is a local one, in place of its own. */
  'history.resume': windowCall(
    z.strictObject({ conversation: conversationRef, folder: path.optional() }),
    z.custom<ResumeOutcome>(),
  ),
  /** `id` may be a prefix. */
  'history.resume-by-id': socketCall(
    z.strictObject({ id: conversationRef.shape.id, folder: path.optional() }),
    z.custom<ResumeOutcome>(),
  ),
}
