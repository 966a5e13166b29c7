import { joinCommandLine, withoutAssignedValue } from '../command-line.ts'
import type { Listener } from '../processes.ts'
import type { Health, TaskRecord, TaskView } from '../tasks.ts'

export const BAD_NAME =
  'A task name starts with a letter or a digit, has at most 64 characters, and may also hold spaces and . _ : -'

export const BAD_HEALTH_URL = {
  length: (limit: number) => `A health check URL has at most ${limit} characters.`,
  control: 'A health check URL cannot hold a line break or another control character.',
  scheme: 'A health check URL starts with http:// or https://.',
  credentials: 'A health check URL cannot hold credentials.',
  host: 'A health check stays on loopback: its host is 127.0.0.1, [::1] or localhost.',
  port: 'A health check URL needs an explicit port from 1 to 65535, as in http://127.0.0.1:3000/.',
  query: 'A health check URL cannot have a query.',
  fragment: 'A health check URL cannot have a fragment.',
}

export const TASK_ERRORS = {
  stopUnchecked: (name: string, cause: string): string =>
    `The task ${name} was told to stop, but Tender could not check that nothing of it is left. ${cause}`,
  broken: (name: string, cause: string) => `Tender met an error as the task ${name} ended: ${cause}`,
  noCommand: 'A task needs a command.',
  notFound: (file: string) => `The command "${withoutAssignedValue(file)}" was not found, or is not executable.`,
  nameTaken: (name: string) => `The task "${name}" is still running. Stop it first, or choose another name.`,
  unknown: (name: string) => `This workspace has no task named "${name}".`,
  outlasted: (name: string, cause: string) => `The task "${name}" has not ended yet: ${cause}.`,
  alreadySent: 'The command has already been sent to the background.',
  notRunning: 'Only a running command can be sent to the background.',
  noWorkspace: (cwd: string) => `${cwd} is in no workspace. Open it with "tender open FOLDER" first.`,
}

export const OUTPUT_DROPPED = '[tender] Earlier output is left out.'

export const DROPPED_VARIABLES = {
  before: 'It was started from a shell, whose variables Tender has not kept. Start again uses your login environment.',
  after: 'It runs with your login environment, without the variables of the shell that first started it.',
}

export const taskCommandHint = (port: number): string =>
  `$TENDER_PORT becomes ${port}, here and in the check. No shell reads the rest: for pipes or other variables, run sh -c "…".`

export const HEALTH_HINT = 'Optional. The task is ready once this URL on loopback answers 2xx.'

export const BACKGROUND_EXPLANATION =
  'The command goes on as a task, with its output and any time limit. Its pane closes, so it can no longer be typed to.'

export function addressText({ address, port }: Pick<Listener, 'address' | 'port'>): string {
  return `${address.includes(':') ? `[${address}]` : address}:${port}`
}

export function addressesText(listeners: Listener[]): string {
  return [...new Set(listeners.map(addressText))].join(', ')
}

export function startLine({ startedAt, command, variables }: TaskRecord): string {
  const remark = variables === 'dropped' ? `\n[tender] ${DROPPED_VARIABLES.after}` : ''
  return `[tender] ${startedAt} Started: ${joinCommandLine(command)}${remark}`
}

export function exitLine(task: TaskRecord): string {
  return ['[tender]', task.endedAt, endText(task)].filter(Boolean).join(' ')
}

/** One sentence that says what is known, and why the task is not ready if it is not. */
export function taskSummary(task: TaskView): string {
  if (task.lifecycle === 'starting') return 'Starting.'
  if (task.lifecycle === 'stopping') return 'Stopping.'
  if (task.lifecycle !== 'running') return `${endText(task)}${detachedText(task.detached)}`
  const state = task.health ? healthText(task.health, task.listeners) : 'The process is alive. It has no health check.'
  return `${state}${detachedText(task.detached)}`
}

function endText({ lifecycle, exitCode, signal, stoppedBy, portHolder }: TaskRecord): string {
  if (lifecycle === 'lost') return 'Lost: Tender ended before it saw this task exit.'
  const exit = signal ? `Exited on ${signal}` : exitCode === null ? 'Exited' : `Exited with code ${exitCode}`
  const why = { request: ' after a stop', 'time limit': ' at its time limit', quit: ' when Tender quit' }
  const held = portHolder
    ? ` Port ${portHolder.port} was held by the task ${portHolder.task}, in ${portHolder.workspace}.`
    : ''
  return `${exit}${stoppedBy ? why[stoppedBy] : ''}.${held}`
}

function detachedText(pids: number[]): string {
  return pids.length === 0 ? '' : ` Still running, detached from it: process ${pids.join(', ')}.`
}

function healthText({ state, url, httpStatus, cause }: Health, listeners: Listener[]): string {
  if (state === 'checking') return `Checking ${url}.`
  if (state === 'healthy') return `Ready: ${url} answered ${httpStatus}.`
  if (state === 'listening') return `Not ready: ${url} answered ${httpStatus}.`
  const target = url.split('/')[2]
  const own = listeners.length > 0 ? `listens on ${addressesText(listeners)}` : 'listens on no port'
  switch (cause) {
    case 'refused':
      return `Not ready: connection refused. The task ${own}${listeners.length > 0 ? `, not ${target}` : ''}.`
    case 'another process':
      return `Not ready: another process answers on ${target}. The task ${own}.`
    case 'timed out':
      return `Not ready: the request to ${url} timed out.`
    case 'not HTTP':
      return `Not ready: what answers on ${target} is not ${/^https/i.test(url) ? 'HTTPS' : 'HTTP'}.`
    default:
      return `Not ready: ${url} could not be checked.`
  }
}
