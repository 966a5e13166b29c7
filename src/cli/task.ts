import { setTimeout as sleep } from 'node:timers/promises'
import { type Command, InvalidArgumentError } from 'commander'
import type { AppCall } from '../main/app/socket/client.ts'
import { ownEnvironment } from '../main/hosts/own-environment.ts'
import { messageOf } from '../shared/errors.ts'
import { parseHealthCheck, parseTaskName, withPort } from '../shared/task-input.ts'
import { hasEnded, isUp, type TaskView } from '../shared/tasks.ts'
import { TASK_ERRORS } from '../shared/words/tasks.ts'
import { parseSeconds } from './arguments.ts'
import { EXIT } from './context.ts'
import { callersWorkspace, inApp } from './running-app.ts'
import { taskJson, taskList, taskTable } from './task-report.ts'

/**
 * The pause between the checks of `--wait`. It doubles while a server answers, since each request is a line in its log.
 */
const WAIT_POLL = { leastMs: 250, mostMs: 4000 }

interface Options {
  name: string
  health?: string
  wait?: number
  json?: boolean
}

export function addTaskCommands(program: Command, finish: (command: Promise<number>) => Promise<void>): void {
  const task = program.command('task').description('run and watch background tasks in the running app')
  const named = (verb: string): Command => task.command(verb).argument('<name>', "the task's name", parseName)
  task
    .command('start')
    .description('start a task in this folder, and report its first check')
    .requiredOption('--name <name>', 'a name for it, unique in the workspace', parseName)
    .option(
      '--health <url>',
      'a loopback URL that answers 2xx when the task is ready; it may hold $TENDER_PORT',
      parseUrl,
    )
    .option('--json', 'print JSON')
    .argument('<command...>', 'the program and its arguments, after --')
    .passThroughOptions()
    .action((command: string[], options: Options) => finish(start(command, options)))
  named('status')
    .description('check a task now; exit 0 only if it is running and, given a check, healthy')
    .option('--wait <seconds>', 'keep checking until that is so, or the task has ended', parseSeconds)
    .option('--json', 'print JSON')
    .action((name: string, options: Options) => finish(status(name, options)))
  named('logs')
    .description("print the end of a task's output")
    .action((name: string) => finish(logs(name)))
  named('stop')
    .description('stop a task and wait until it has ended')
    .option('--json', 'print JSON')
    .action((name: string, options: Options) => finish(stop(name, options)))
  task
    .command('list')
    .description("list the workspace's tasks")
    .option('--json', 'print JSON')
    .action((options: Options) => finish(list(options)))
}

async function start(command: string[], options: Options): Promise<number> {
  const { name, health: healthUrl = null } = options
  // The app sets the task's workspace and ports, and a task is in no pane.
  const { TENDER_WORKSPACE: _workspace, TENDER_PORT: _port, TENDER_PANE: _pane, ...env } = ownEnvironment()
  const task = await inWorkspace((call, workspaceId) =>
    call('task.start', { workspaceId, name, command, healthUrl, cwd: process.cwd(), env }),
  )
  print(task, options)
  const finishedItsJob = task.exitCode === 0 && healthUrl === null
  return task.lifecycle === 'running' || finishedItsJob ? EXIT.success : EXIT.failed
}

function status(name: string, options: Options): Promise<number> {
  const deadline = performance.now() + (options.wait ?? 0) * 1000
  return inWorkspace(async (call, workspaceId) => {
    for (let pauseMs = 0; ; await sleep(Math.max(0, Math.min(pauseMs, deadline - performance.now())))) {
      const task = await call('task.status', { workspaceId, name })
      pauseMs = Math.min(WAIT_POLL.mostMs, Math.max(WAIT_POLL.leastMs, task.health?.httpStatus ? pauseMs * 2 : 0))
      if (!isUp(task) && !hasEnded(task) && performance.now() < deadline) continue
      print(task, options)
      return isUp(task) ? EXIT.success : EXIT.failed
    }
  })
}

async function logs(name: string): Promise<number> {
  process.stdout.write(await inWorkspace((call, workspaceId) => call('task.logs', { workspaceId, name })))
  return EXIT.success
}

async function stop(name: string, options: Options): Promise<number> {
  const task = await inWorkspace((call, workspaceId) => call('task.stop', { workspaceId, name }))
  print(task, options)
  return task.detached.length > 0 ? EXIT.failed : EXIT.success
}

async function list({ json }: Options): Promise<number> {
  const tasks = await inWorkspace((call, workspaceId) => call('task.list', { workspaceId }))
  console.log(json ? JSON.stringify(tasks.map(taskJson), null, 2) : taskList(tasks))
  return EXIT.success
}

function inWorkspace<T>(use: (call: AppCall, workspaceId: string) => Promise<T>): Promise<T> {
  return inApp(async (call) => {
    const workspaceId = await callersWorkspace(call)
    if (workspaceId === null) throw new Error(TASK_ERRORS.noWorkspace(process.cwd()))
    return use(call, workspaceId)
  })
}

function print(task: TaskView, { json }: Options): void {
  console.log(json ? JSON.stringify(taskJson(task), null, 2) : taskTable(task))
}

const parseName = asArgument(parseTaskName)
// Only the app knows the workspace's port, so any stands in for it here.
const parseUrl = asArgument((text) => (parseHealthCheck(withPort(text, 1)), text))

function asArgument(parse: (text: string) => string): (text: string) => string {
  return (text) => {
    try {
      return parse(text)
    } catch (error) {
      throw new InvalidArgumentError(messageOf(error))
    }
  }
}
