import * as z from 'zod'
import { paneSpecSchema, sizeSchema } from '../../shared/panes.ts'

export const savedPaneSchema = z.object({
  /** It names the pane's scrollback file. */
  id: z.string().regex(/^[0-9a-f]+$/),
  spec: paneSpecSchema,
  name: z.string().nullable(),
  cwd: z.string(),
  size: sizeSchema,
  conversation: z
    .string()
    .regex(/^[0-9a-f][0-9a-f-]*$/)
    .nullable(),
})

/** What brings a pane back after a quit or a crash. */
export type SavedPane = z.infer<typeof savedPaneSchema>
