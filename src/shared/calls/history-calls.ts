import * as z from 'zod'
import { type HistoryProject, type HistoryResults, QUERY_CHARACTERS, type TranscriptPage } from '../history/history.ts'
import { id, nothing, path, windowCall } from './fields.ts'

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
}
