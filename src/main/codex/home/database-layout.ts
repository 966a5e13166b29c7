// Which databases a Codex uses. Their names are constants of its build, and a home keeps the files of every build.
import * as z from 'zod'

export const DATABASE_NAME = /^\w+\.sqlite$/

const nameSchema = z.string().regex(DATABASE_NAME)

export const layoutSchema = z.object({
  /** Null if no database has the table that tells an index's state. */
  index: nameSchema.nullable(),
  others: z.array(nameSchema),
  /** Those of the others that the setting `log_dir` moves. */
  inLogFolder: z.array(nameSchema),
  /** What in the index is not as Tender knows it. */
  unknown: z.string().nullable(),
})

/** The databases that one build of Codex makes in an empty home. */
export type Layout = z.infer<typeof layoutSchema>

export type BuildAnswer =
  | { kind: 'shown'; layout: Layout }
  /** Codex was started on an empty home, and showed nothing. */
  | { kind: 'failed'; cause: string }
  /** No Codex works, or Tender may not start it, or has nowhere to. */
  | { kind: 'not-asked' }
