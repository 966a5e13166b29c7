// Tender's copy of one index's labels, and how a new snapshot of the index changes it.
import * as z from 'zod'
import { databaseIdsSchema, databaseOf, keyOf, type Label, labelSchema } from './label.ts'
import type { LabelSnapshot } from './read-labels.ts'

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
