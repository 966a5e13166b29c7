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
  /** Whether it ran with a caller's variables, which are never saved, or was started again after they had been lost. */
  variables: z.enum(['none', 'callers', 'dropped']).default('none'),
  /** The task that held the port on which this one failed. */
  portHolder: z.object({ port: z.int(), task: z.string(), workspace: z.string() }).nullable().default(null),
})

export const taskViewSchema = taskRecordSchema.extend({
  /** Null if no check is declared, or the task is ending or has ended. */
  health: healthSchema.nullable(),
  /** The sockets of the task's own processes. */
  listeners: z.array(z.object({ pid: z.int().nullable(), address: z.string(), port: z.int() })),
  /** Its id in the ledger, which is how its leftovers are known. Null for a task of an earlier run. */
  childId: z.string().nullable(),
  /** The PIDs that have left the session of this start or an earlier one, and live on. */
  detached: z.array(z.int()),
})
