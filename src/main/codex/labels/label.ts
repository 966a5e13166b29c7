// A label is something that the user has put on a conversation, and that only Codex's databases hold.
import * as z from 'zod'
import { goalSchema } from '../index/threads.ts'

/** `id` is the conversation's, or for a section its name. A pin is a place in the section `Pinned`. */
export const labelSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('name'), id: z.string(), name: z.string() }),
  z.object({ kind: z.literal('place'), id: z.string(), section: z.string() }),
  z.object({ kind: z.literal('goal'), id: z.string(), goal: goalSchema }),
  z.object({ kind: z.literal('section'), id: z.string() }),
])

export type Label = z.infer<typeof labelSchema>

/** Tells each database from the one that replaces it in a rebuild. Null for one that does not exist. */
export const databaseIdsSchema = z.object({ index: z.string().nullable(), goals: z.string().nullable() })

export type DatabaseIds = z.infer<typeof databaseIdsSchema>

/** Names what a label is about. Two labels with one key are an older and a newer value of the same thing. */
export function keyOf({ kind, id }: Label): string {
  return `${kind} ${id}`
}

export function databaseOf({ kind }: Label): keyof DatabaseIds {
  return kind === 'goal' ? 'goals' : 'index'
}
