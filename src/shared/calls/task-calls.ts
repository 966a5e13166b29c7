import * as z from 'zod'
import type { RemovalOutcome } from '../removal.ts'
import { profileSchema } from '../settings.ts'
import { id, name, path } from './fields.ts'

const task = z.strictObject({ workspaceId: id, name })

export const taskCalls = {
  'task.start': task.extend({ command: profileSchema.shape.command, healthUrl: path.nullable() }),
  'task.stop': task,
  'task.restart': task,
  'task.forget': task,
  'task.logs': task,
  'task.from-pane': z.strictObject({ paneId: id, name, healthUrl: path.nullable() }),
  'workspace.remove': z.strictObject({ workspaceId: id, discardChanges: z.boolean(), keepFolder: z.boolean() }),
}

export interface TaskResults {
  'task.logs': string
  'workspace.remove': RemovalOutcome
}
