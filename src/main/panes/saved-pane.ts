import * as z from 'zod'
import { paneSpecSchema, sizeSchema } from '../../shared/schemas/panes.ts'

/** Until the window has measured the pane. */
export const FIRST_SIZE = { cols: 80, rows: 24 }

/** How the last turn ended. Without a state, the user has gone on, and only its words are left. */
const savedStatusSchema = z.object({
  state: z.enum(['done', 'failed']).nullable(),
  message: z.string().nullable(),
  /** In milliseconds since the epoch. The limit is the last day of the year 9999. */
  since: z.int().min(0).max(253_402_214_400_000).nullable(),
  unseen: z.boolean(),
})

export type SavedStatus = z.infer<typeof savedStatusSchema>

export const savedPaneSchema = z.object({
  /** It names the pane's scrollback file. */
  id: z.string().regex(/^[0-9a-f]+$/),
  spec: paneSpecSchema,
  name: z.string().nullable().default(null),
  /** A shell starts in its workspace's folder if this one is not there. */
  cwd: z.string().default(''),
  size: sizeSchema.default(FIRST_SIZE),
  /** Checked by the agent's adapter. */
  resume: z.unknown().default(null),
  /** The variables of the login that chose the agent's account and provider. Checked by its adapter. */
  inherited: z.unknown().optional(),
  /** The conversation of an agent that was typed into the shell, and how it was typed. */
  guest: z.object({ agent: z.string(), resume: z.unknown(), start: z.unknown().optional() }).nullish(),
  status: savedStatusSchema.nullish(),
})

/** What brings a pane back after a quit or a crash. */
export type SavedPane = z.infer<typeof savedPaneSchema>
