// A label is something that the user has put on a conversation, and that only Codex's databases hold.
// This is Tender's copy of one index's labels, and how a new snapshot of the index changes it.
import * as z from 'zod'
import { goalSchema } from '../index/threads.ts'

/** `id` is the conversation's, or for a section its name. A pin is a place in the section `Pinned`. */
const labelSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('name'), id: z.string(), name: z.string() }),
  z.object({ kind: z.literal('place'), id: z.string(), section: z.string() }),
  z.object({ kind: z.literal('goal'), id: z.string(), goal: goalSchema }),
  z.object({ kind: z.literal('section'), id: z.string() }),
])

export type Label = z.infer<typeof labelSchema>

/** Tells each database from the one that replaces it in a rebuild. Null for one that does not exist. */
const databaseIdsSchema = z.object({ index: z.string().nullable(), goals: z.string().nullable() })

export type DatabaseIds = z.infer<typeof databaseIdsSchema>

/** Names what a label is about. Two labels with one key are an older and a newer value of the same thing. */
export function keyOf({ kind, id }: Label): string {
  return `${kind} ${id}`
}

function databaseOf({ kind }: Label): keyof DatabaseIds {
  return kind === 'goal' ? 'goals' : 'index'
}

/** What an index holds at one moment. */
export interface LabelSnapshot {
  databases: string[]
  builds: DatabaseIds
  /** The places in a section are in its order. */
  labels: Label[]
  /** Whether each conversation that has a row is archived. */
  archived: Map<string, boolean>
  /** False if the goals' database is there and cannot be read. */
  hasGoals: boolean
}

const copySchema = z.object({
  builds: databaseIdsSchema,
  /** What the index held when it was last read. */
  seen: z.array(labelSchema),
  /** What the index has lost, and is still to be put back. */
  lost: z.array(labelSchema),
})

export const LABEL_COPY = { schema: copySchema }

export type LabelCopy = z.infer<typeof copySchema>

export interface Evidence {
  /** Whether the user has deleted a conversation that has no row. */
  isDeleted(id: string): boolean
  /** Names from Codex's own list, which go before the copy's. An empty one says that there is none to put back. */
  latestNames: Map<string, string>
}

/**
 * A label that the index has always wins, since it is the newer. One that it lacks was taken off by the user if the
 * database and the row are still the same, and is lost otherwise.
 */
export function updatedCopy(
  before: LabelCopy | null,
  snapshot: LabelSnapshot,
  { isDeleted, latestNames }: Evidence,
): LabelCopy {
  const copy = before ?? { builds: snapshot.builds, seen: [], lost: [] }
  const builds = snapshot.hasGoals ? snapshot.builds : { ...snapshot.builds, goals: copy.builds.goals }
  const unread = copy.seen.filter(({ kind }) => kind === 'goal' && !snapshot.hasGoals)
  const seen = [...snapshot.labels, ...unread]

  const isLost = (label: Label): boolean =>
    copy.builds[databaseOf(label)] !== builds[databaseOf(label)] ||
    (label.kind !== 'section' && !snapshot.archived.has(label.id) && !isDeleted(label.id))
  const lost = new Map([...copy.lost, ...copy.seen.filter(isLost)].map((label) => [keyOf(label), label]))
  for (const [id, name] of latestNames) {
    const label = { kind: 'name', id, name } as const
    if (name && (snapshot.archived.has(id) || lost.has(keyOf(label)))) lost.set(keyOf(label), label)
    else lost.delete(keyOf(label))
  }
  for (const label of seen) lost.delete(keyOf(label))
  return { builds, seen, lost: [...lost.values()] }
}

/** Takes new and changed labels from a damaged index. That one is missing there does not show that it was taken off. */
export function copyWithAdditions(copy: LabelCopy, { labels }: LabelSnapshot): LabelCopy {
  const seen = new Map([...copy.seen, ...labels].map((label) => [keyOf(label), label]))
  return { ...copy, seen: [...seen.values()] }
}
