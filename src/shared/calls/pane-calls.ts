import * as z from 'zod'
import { agentSignalSchema } from '../agent-status.ts'
import { CREDIT } from '../flow-control.ts'
import { paneSpecSchema, sizeSchema } from '../panes.ts'
import { PRINTED_CAUSES } from '../start-failures.ts'
import { id, name, path } from './fields.ts'

/** A paste beyond this is an accident, and a pty would take minutes to read it. */
export const INPUT_LIMIT = 16 * 1024 * 1024

const pane = z.strictObject({ paneId: id })

export const paneCalls = {
  /**
   * With no workspace, one is opened on the user's home folder. Without `split`, the pane gets a new tab.
   * With `now`, a Codex pane starts on a stand-by rather than wait.
   */
  'pane.open': z.strictObject({
    spec: paneSpecSchema,
    split: z.enum(['row', 'column']).optional(),
    now: z.boolean().optional(),
  }),
  'pane.close': pane,
  'pane.restart': pane,
  'pane.focus': pane,
  'pane.zoom': pane,
  'pane.rename': pane.extend({ name }),
  /** Asks for a `pane.replay`, and for every `pane.output` after it. */
  'pane.attach': pane,
  /** `offset` counts the characters that the terminal has parsed since the pane was made. */
  'pane.acknowledge': pane.extend({
    offset: z.int().nonnegative(),
    credit: z.int().min(CREDIT.least).max(CREDIT.most),
  }),
  'pane.clear': pane,
  /** `typed` tells keys and pastes from the terminal's own replies. `binary` text holds one byte a character. */
  'pane.input': pane.extend({
    text: z.string().max(INPUT_LIMIT, 'Tender pastes at most 16 MiB at a time.'),
    kind: z.enum(['typed', 'reply', 'binary']),
  }),
  'pane.resize': pane.extend({ size: sizeSchema }),
  'pane.signal': pane.extend({ signal: agentSignalSchema }),
  'pane.hint': pane.extend({ hint: z.strictObject({ cause: z.enum(PRINTED_CAUSES), folder: path.nullable() }) }),
  'pane.dismiss-diagnosis': pane,
  'pane.start-now': pane,
  'pane.quote-paths': pane.extend({ paths: z.array(path).max(1000) }),
}

export interface PaneResults {
  'pane.quote-paths': string
}
