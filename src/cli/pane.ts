import { type Command, InvalidArgumentError } from 'commander'
import { CallError } from '../main/app/calls.ts'
import type { AppCall } from '../main/app/socket/client.ts'
import { isKey, KEY_NAMES, MOST_KEYS } from '../shared/keys.ts'
import { TIME_LIMIT_MAX_SECONDS } from '../shared/limits.ts'
import { type PaneSpec, type PaneSummary, WAIT_STATES, type WaitState } from '../shared/panes.ts'
import { existingFolder, parseCount, parseFolder, parseSeconds, requireAgentArguments } from './arguments.ts'
import { EXIT, logToStderr } from './context.ts'
import { callersWorkspace, inApp } from './running-app.ts'
import { columns, printable } from './text.ts'

interface OpenOptions {
  workspace?: string
  name?: string
  agent?: string
  prompt?: string
  json?: boolean
}

const KEYS_HELP = `${KEY_NAMES.join(', ')}, or one character`

export function addPaneCommands(program: Command, finish: (command: Promise<number>) => Promise<void>): void {
  const pane = program.command('pane').description('open, read and type into the panes of the running app')
  const onPane = (verb: string): Command => pane.command(verb).argument('<id>', "the pane's id")
  pane
    .command('list')
    .description('list every pane')
    .option('--json', 'print JSON')
    .action(({ json }: { json?: boolean }) => finish(list(json)))
  pane
    .command('open')
    .description("open a shell, an agent or a command without taking the focus, and print the pane's id")
    .option(
      '--workspace <dir>',
      'the folder of its workspace (default: the one that this command runs in)',
      parseFolder,
    )
    .option('--name <name>', 'a name for the pane')
    .option('--agent <id>', 'codex, claude, gemini, opencode, or the name or id of one of your profiles')
    .option('--prompt <text>', "the agent's first message")
    .option('--json', 'print the pane as JSON')
    .argument('[command...]', "after --: a program and its arguments, or with --agent the agent's arguments")
    .passThroughOptions()
    .action((command: string[], options: OpenOptions) => finish(open(command, options)))
  onPane('send')
    .description('type into a pane, as a paste and then Enter, unless its agent is at a dialog')
    .argument('<text>', 'what to type; put -- before a text that begins with a dash')
    .option('--no-enter', 'do not press Enter')
    .action((paneId: string, text: string, { enter }: { enter: boolean }) =>
      finish(succeeding((call) => call('pane.send', { paneId, text, pressEnter: enter }))),
    )
  onPane('key')
    .description("press keys in a pane, as to answer an agent's dialog")
    .argument('<keys...>', `each is ${KEYS_HELP}`, parseKey)
    .action((paneId: string, keys: string[]) => finish(succeeding((call) => call('pane.key', { paneId, keys }))))
  onPane('read')
    .description("print a pane's scrollback and screen as plain text")
    .option('--lines <count>', 'only the last lines', parseCount)
    .action((paneId: string, { lines }: { lines?: number }) =>
      finish(succeeding(async (call) => console.log(await call('pane.read', { paneId, lines })))),
    )
  pane
    .command('wait')
    .description('wait until a pane is in one of some states, and print which')
    .argument('<ids...>', "the pane's id. With several, it waits for the first, and prints its id too")
    .requiredOption('--for <states>', `any of ${WAIT_STATES.join(', ')}, with commas between`, parseStates)
    .option('--timeout <seconds>', 'give up after this long', parseSeconds)
    .action((paneIds: string[], options: { for: WaitState[]; timeout?: number }) =>
      finish(wait(paneIds, options.for, options.timeout)),
    )
  onPane('close')
    .description('close a pane, unless that would interrupt something')
    .option('--force', 'close it anyway')
    .action((paneId: string, { force = false }: { force?: boolean }) =>
      finish(succeeding((call) => call('pane.close', { paneId, force }))),
    )
}

async function succeeding(use: (call: AppCall) => Promise<void>): Promise<number> {
  await inApp(use)
  return EXIT.success
}

function list(json = false): Promise<number> {
  return succeeding(async (call) => {
    const panes = await call('pane.list', undefined)
    console.log(json ? JSON.stringify(panes, null, 2) : paneTable(panes))
  })
}

async function open(command: string[], { workspace, name, agent, prompt, json }: OpenOptions): Promise<number> {
  if (agent !== undefined) requireAgentArguments(command, agent)
  else if (command[0] === '') throw new CallError('bad-input', 'The command is empty.')
  if (prompt !== undefined && agent === undefined) throw new CallError('bad-input', '--prompt needs --agent.')
  const folder = (await existingFolder(workspace)) ?? process.cwd()
  return succeeding(async (call) => {
    const plain: PaneSpec =
      command.length > 0 ? { kind: 'command', command, timeLimitSeconds: null } : { kind: 'shell' }
    const spec =
      agent === undefined
        ? plain
        : await call('agent.spec', { agentId: agent, args: command, hasPrompt: Boolean(prompt) })
    const own = workspace === undefined ? await callersWorkspace(call) : null
    const workspaceId = own ?? (await call('workspace.open', { folder, focus: false }))
    const cwd = own === null ? undefined : process.cwd()
    const id = await call('pane.open', { workspaceId, spec, name, cwd, prompt: prompt || undefined, focus: false })
    const summary = json && (await call('pane.list', undefined)).find((pane) => pane.id === id)
    console.log(json ? JSON.stringify(summary ?? { id }, null, 2) : id)
  })
}

async function wait(paneIds: string[], states: WaitState[], seconds: number | undefined): Promise<number> {
  const timeoutMs = seconds === undefined ? undefined : Math.round(Math.min(seconds, TIME_LIMIT_MAX_SECONDS) * 1000)
  const reached = await inApp((call) => call('pane.wait', { paneIds, states, timeoutMs }))
  const wanted = states.join(' or ')
  const isOne = paneIds.length === 1
  const [late, over] = isOne
    ? ['The pane was not', "The pane's program has ended, so it will not"]
    : ['No pane was', 'All the programs have ended, so no pane will']
  if (reached === 'timeout') logToStderr(`${late} ${wanted} within ${seconds} s.`)
  else if (reached === null) logToStderr(`${over} be ${wanted}.`)
  else console.log(isOne ? reached.state : `${reached.paneId} ${reached.state}`)
  return reached === 'timeout' || reached === null ? EXIT.failed : EXIT.success
}

function paneTable(panes: PaneSummary[]): string {
  if (panes.length === 0) return 'There are no panes.'
  const rows = panes.map(({ id, name, running, status, workspace }) =>
    [id, name, status ?? (running ? 'running' : 'not running'), workspace].map(printable),
  )
  return columns([['ID', 'NAME', 'STATUS', 'WORKSPACE'], ...rows])
}

function parseKey(text: string, earlier: string[] = []): string[] {
  if (!isKey(text)) throw new InvalidArgumentError(`A key is ${KEYS_HELP}. "tender pane send" types words.`)
  if (earlier.length === MOST_KEYS) throw new InvalidArgumentError(`Give at most ${MOST_KEYS} keys at a time.`)
  return [...earlier, text]
}

function parseStates(text: string): WaitState[] {
  return text.split(',').map((word) => {
    const state = WAIT_STATES.find((known) => known === word.trim())
    if (!state) throw new InvalidArgumentError(`The states are ${WAIT_STATES.join(', ')}.`)
    return state
  })
}
