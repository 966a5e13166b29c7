import { CallError } from '../main/app/calls.ts'
import type { AppCall } from '../main/app/socket/client.ts'
import type { Shutdown } from '../main/process/shutdown.ts'
import type { AgentSpec } from '../shared/panes.ts'
import { shellCommandLine } from '../shared/shell-quoting.ts'
import { behindText } from '../shared/words/making.ts'
import { MOST_ATTEMPTS } from '../shared/workspace.ts'
import { requireAgentArguments } from './arguments.ts'
import { EXIT, logToStderr } from './context.ts'
import { printable } from './text.ts'
import { inAppWithProgress, runUndoable } from './undoable-call.ts'

export interface NewOptions {
  from?: string
  submodules?: boolean
  agent?: string
  prompt?: string
  attempts?: number
  json?: boolean
}

/** So much of a failed set-up's output is repeated. */
const FAILURE_LINES = 20

export async function newWorktree(
  shutdown: Shutdown,
  branch: string,
  args: string[],
  options: NewOptions,
): Promise<number> {
  const { from, submodules, agent: agentId, prompt, attempts, json } = options
  if (prompt !== undefined && agentId === undefined) throw new CallError('bad-input', '--prompt needs --agent.')
  requireAgentArguments(args, agentId)
  const where = { folder: process.cwd() }
  return inAppWithProgress(async (call) => {
    const agents = agentId === undefined ? [] : await specsOf(call, agentId, args, Boolean(prompt))
    const isOne = agents.length < 2 && (attempts ?? 1) === 1
    const { behind, hasSubmodules } = await call('worktree.starting-point', { where, from, ...(isOne && { branch }) })
    if (behind)
      logToStderr(
        printable(`${behindText(behind)} To start from that, use --from ${shellCommandLine([behind.upstream])}`),
      )
    if (hasSubmodules && !submodules)
      logToStderr('This repository has submodules. To check them out, use --submodules.')
    const request = {
      branch,
      from,
      submodules,
      agents,
      prompt: prompt || undefined,
      attempts: attempts ?? 1,
      focus: false,
    }
    return runUndoable(shutdown, call, {
      start: (requestId) => call('worktree.new', { where, requestId, ...request }),
      tooLateText: (made) => staysText(made.map(({ path }) => path)),
      async report(made) {
        for (const warning of made[0]?.warnings ?? []) logToStderr(printable(warning))
        const areSetUp = await Promise.all(made.map(({ path, setUpPaneId }) => untilSetUp(call, path, setUpPaneId)))
        const [listed, panes] = json ? [await call('worktree.list', { where }), await call('pane.list', undefined)] : []
        const rows = made.map(({ path }) => ({
          ...listed?.find((one) => one.path === path),
          pane: panes?.findLast((pane) => pane.workspace === path && pane.agent !== null)?.id ?? null,
        }))
        console.log(
          json ? JSON.stringify(attempts || !isOne ? rows : rows[0], null, 2) : made.map(({ path }) => path).join('\n'),
        )
        return areSetUp.every(Boolean) ? EXIT.success : EXIT.failed
      },
    })
  })
}

/** Commas part the agents, unless the whole text names one: a profile's name may hold a comma. */
async function specsOf(call: AppCall, list: string, args: string[], hasPrompt: boolean): Promise<AgentSpec[]> {
  const isOneName = await call('agent.spec', { agentId: list }).then(Boolean, () => false)
  const ids = isOneName ? [list] : list.split(',').map((id) => id.trim())
  if (ids.length > MOST_ATTEMPTS) throw new CallError('bad-input', `--agent takes at most ${MOST_ATTEMPTS} agents.`)
  return Promise.all(ids.map((agentId) => call('agent.spec', { agentId, args, hasPrompt })))
}

function staysText(paths: string[]): string {
  return `Made already, and open in the window, where any set-up goes on:\n${paths.map(printable).join('\n')}`
}

async function untilSetUp(call: AppCall, path: string, paneId: string | null): Promise<boolean> {
  if (paneId === null) return true
  logToStderr(`Waiting for the set-up of ${path}, in the pane ${paneId}.`)
  await call('pane.wait', { paneIds: [paneId], states: ['exited'] })
  const pane = (await call('pane.list', undefined)).find(({ id }) => id === paneId)
  if (pane && pane.status !== 'failed') return true
  const output = pane ? await call('pane.read', { paneId, lines: FAILURE_LINES }) : ''
  logToStderr(`The set-up of ${path} ${pane ? 'failed. The window offers to go on' : 'was closed'}.\n${output}`.trim())
  return false
}
