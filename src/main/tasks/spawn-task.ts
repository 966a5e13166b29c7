import { finished } from 'node:stream/promises'
import type { TaskRecord } from '../../shared/tasks.ts'
import { TASK_ERRORS } from '../../shared/words/tasks.ts'
import type { Workspace } from '../../shared/workspace.ts'
import type { Environment } from '../hosts/host.ts'
import { DRAIN_MS } from '../process/run-child.ts'
import type { Run } from '../process/run.ts'
import { withPipes } from '../process/spawners.ts'
import type { Source } from './task.ts'

/** Python holds back what it prints to a pipe, and loses it when it is stopped. */
const UNBUFFERED = { PYTHONUNBUFFERED: '1' }

export function taskPurpose(name: string) {
  return { role: 'task', subject: name, label: `the task ${name}` } as const
}

/** Starts a task's command. Standard input stays open and silent, since dev servers quit when it ends. */
export async function spawnTask(
  run: Run,
  workspace: Workspace,
  { name, cwd, command: [program = '', ...args] }: TaskRecord,
  { env, admit }: { env: Environment; admit: () => Promise<void> },
): Promise<Source> {
  if (program === '') throw new Error(TASK_ERRORS.noCommand)
  const host = run.hosts.get(workspace.hostId)
  const isPath = host.path.basename(program) !== program
  const file = await host.which(isPath ? host.path.resolve(cwd, program) : program, env)
  if (file === null) throw new Error(TASK_ERRORS.notFound(program))

  const spec = {
    ...taskPurpose(name),
    host,
    command: { file, args, cwd, env: { ...UNBUFFERED, ...env } },
    workspace: workspace.path,
    admit,
  }
  const { child, process } = await run.children.start(spec, withPipes())
  const outputs = [process.stdout, process.stderr].flatMap((output) => output ?? [])
  return {
    child,
    async pipeTo(sink) {
      for (const output of outputs) output.on('data', sink)
      await child.ended
      // The pipes are still read after that: closing them would kill a detached process at its next write.
      await Promise.allSettled(outputs.map((output) => finished(output, { signal: AbortSignal.timeout(DRAIN_MS) })))
    },
  }
}
