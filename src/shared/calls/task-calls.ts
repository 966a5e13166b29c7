import * as z from 'zod'
import { commandSchema } from '../schemas/settings.ts'
import { taskViewSchema } from '../schemas/tasks.ts'
import { anyCall, id, name, path, socketCall, windowCall } from './fields.ts'

const task = z.strictObject({ workspaceId: id, name })
const newTask = task.extend({ command: commandSchema, healthUrl: path.nullable() })

export const taskCalls = {
  /** Resolves as soon as the task runs. */
  'task.launch': windowCall(newTask),
  /** Resolves after the first check. The task gets the caller's folder and variables, if it runs on the same system. */
  'task.start': socketCall(
    newTask.extend({ command: z.array(z.string()), cwd: path, env: z.record(z.string(), z.string()) }),
    taskViewSchema,
  ),
  'task.list': socketCall(z.strictObject({ workspaceId: id }), z.array(taskViewSchema)),
  'task.status': socketCall(task, taskViewSchema),
  'task.stop': anyCall(task, taskViewSchema),
  'task.restart': windowCall(task),
  'task.forget': windowCall(task),
  'task.logs': anyCall(task.extend({ limitBytes: z.int().positive().optional() }), z.string()),
  'task.from-pane': windowCall(z.strictObject({ paneId: id, name, healthUrl: path.nullable() })),
}
