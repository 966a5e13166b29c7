import * as z from 'zod'

export const healthSchema = z.object({
  state: z.enum(['checking', 'healthy', 'listening', 'unreachable']),
  url: z.string(),
  checkedAt: z.string().nullable(),
  httpStatus: z.int().nullable(),
  cause: z.enum(['refused', 'timed out', 'not HTTP', 'another process', 'not checked']).nullable(),
})

/** What is kept of a task when Tender ends. */
export const taskRecordSchema = z.object({
  workspaceId: z.string(),
  name: z.string(),
  command: z.array(z.string()),
  cwd: z.string(),
  healthUrl: z.string().nullable(),
  pid: z.int().nullable(),
  /** `running` says only that the process lives. `lost` is a task whose end no Tender saw. */
  lifecycle: z.enum(['starting', 'running', 'stopping', 'exited', 'failed', 'lost']),
  exitCode: z.int().nullable(),
  signal: z.string().nullable(),
  startedAt: z.string(),
  endedAt: z.string().nullable(),
  deadline: z.string().nullable(),
  stoppedBy: z.enum(['request', 'time limit', 'quit']).nullable(),
})

export const taskViewSchema = taskRecordSchema.extend({
  /** Null if no check is declared, or the task is ending or has ended. */
  health: healthSchema.nullable(),
  /** The sockets of the task's own processes. */
  listeners: z.array(z.object({ pid: z.int().nullable(), address: z.string(), port: z.int() })),
  /** Its id in the ledger, which is how its leftovers are known. Null for a task of an earlier run. */
  childId: z.string().nullable(),
  /** The PIDs that left an ended task's session and live on. Looked for only when the task is asked about. */
  detached: z.array(z.int()),
})
