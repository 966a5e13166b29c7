import * as z from 'zod'
import { AGENT_STATE_NAMES } from '../agent-status.ts'
import { TIME_LIMIT_MAX_SECONDS } from '../limits.ts'
import { commandSchema, setUpSchema } from './settings.ts'

export const agentSpecSchema = z.object({
  kind: z.literal('agent'),
  agent: z.string().min(1).max(100),
  options: z.record(z.string(), z.unknown()),
})

/** What a pane runs. An agent's adapter checks its `options`. */
export const paneSpecSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('shell') }),
  z.object({
    kind: z.literal('command'),
    command: commandSchema,
    timeLimitSeconds: z.number().positive().max(TIME_LIMIT_MAX_SECONDS).nullable(),
  }),
  agentSpecSchema,
  /** `next` is the agent that waits for it. */
  z.object({
    kind: z.literal('set-up'),
    command: setUpSchema,
    next: z.object({ spec: agentSpecSchema, prompt: z.string().optional() }).nullable(),
  }),
  z.object({ kind: z.literal('changes') }),
  z.object({ kind: z.literal('task-log'), task: z.string().max(200) }),
])

/** xterm has no terminal narrower than two columns. */
export const sizeSchema = z.object({ cols: z.int().min(2).max(10_000), rows: z.int().min(1).max(10_000) })

/** A row of `tender pane list --json`. */
export const paneSummarySchema = z.object({
  id: z.string(),
  workspace: z.string(),
  name: z.string(),
  agent: z.string().nullable(),
  running: z.boolean(),
  status: z.enum(AGENT_STATE_NAMES).nullable(),
  message: z.string().nullable(),
  conversation: z.string().nullable(),
  since: z.iso.datetime().nullable(),
})
