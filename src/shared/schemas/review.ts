import * as z from 'zod'
import { COMMENT_CHARACTERS } from '../review.ts'

const lines = z.array(z.string())

/** As git gives it, and so inside the working tree. */
const treePath = z
  .string()
  .min(1)
  .refine((path) => !path.split(/[\\/]/).includes('..'))

const anchor = z.object({
  line: z.int().nonnegative(),
  text: z.string(),
  above: lines,
  below: lines,
  twins: z.int(),
  ordinal: z.int(),
  rivals: z.object({ above: z.int(), below: z.int(), score: z.int() }),
})

export const commentText = z.string().max(COMMENT_CHARACTERS)

export const commentedLinesSchema = z.object({
  path: treePath,
  origin: treePath,
  side: z.enum(['before', 'after']),
  first: anchor,
  last: anchor,
  quote: lines,
  removed: lines,
})

const savedReviewSchema = z.object({
  hostId: z.string(),
  /** The workspace's folder. Unlike its id, that is the same when it is opened again. */
  folder: z.string(),
  /** Set while its worktree is among the removed ones, since a new one may get its folder. */
  removalId: z.string().optional(),
  /** When its workspace was first found to be gone, in milliseconds since 1970. */
  goneSince: z.number().nullable().default(null),
  comments: z
    .array(
      commentedLinesSchema.extend({
        id: z.string(),
        text: z.string(),
        draft: z.string().nullable().default(null),
        isOutdated: z.boolean().default(false),
      }),
    )
    .default([]),
  viewed: z.array(z.object({ path: z.string(), digest: z.string() })).default([]),
})

export type SavedReview = z.infer<typeof savedReviewSchema>

export const diffStyleSchema = z.object({
  isWrapped: z.boolean().default(false),
  isSideBySide: z.boolean().default(false),
})

export const REVIEWS_FORMAT = {
  schema: z.object({ reviews: z.array(savedReviewSchema).default([]), style: diffStyleSchema.optional() }),
}

export type SavedReviews = z.infer<typeof REVIEWS_FORMAT.schema>
