import type * as z from 'zod'
import type { healthSchema, taskRecordSchema, taskViewSchema } from './schemas/tasks.ts'

export type Health = z.infer<typeof healthSchema>
export type TaskRecord = z.infer<typeof taskRecordSchema>
export type TaskView = z.infer<typeof taskViewSchema>

export function hasEnded({ lifecycle }: TaskRecord): boolean {
  return lifecycle === 'exited' || lifecycle === 'failed' || lifecycle === 'lost'
}

/** All that was asked of the task holds: it runs and, if it has a check, is healthy. */
export function isUp({ lifecycle, healthUrl, health }: TaskView): boolean {
  return lifecycle === 'running' && (healthUrl === null || health?.state === 'healthy')
}
