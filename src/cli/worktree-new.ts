import { randomUUID } from 'node:crypto'
import { CallError } from '../main/app/calls.ts'
import { type AppCall, withApp } from '../main/app/socket/client.ts'
import type { Shutdown } from '../main/process/shutdown.ts'
import { dataFolder } from '../main/storage/data-folder.ts'
import { messageOf } from '../shared/errors.ts'
import type { AgentSpec } from '../shared/panes.ts'
import { shellCommandLine } from '../shared/shell-quoting.ts'
import { behindText } from '../shared/words/making.ts'
import { type MakingProgress, MOST_ATTEMPTS } from '../shared/workspace.ts'
import { requireAgentArguments } from './arguments.ts'
import { EXIT, logToStderr } from './context.ts'
import { printable } from './text.ts'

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
  const use = async (call: AppCall): Promise<number> => {
    const agents = agentId === undefined ? [] : await specsOf(call, agentId, args, Boolean(prompt))
    const isOne = agents.length < 2 && (attempts ?? 1) === 1
    const { behind, hasSubmodules } = await call('worktree.starting-point', { where, from, ...(isOne && { branch }) })
    if (behind)
      logToStderr(
        printable(`${behindText(behind)} To start from that, use --from ${shellCommandLine([behind.upstream])}`),
      )
    if (hasSubmodules && !submodules)
      logToStderr('This repository has submodules. To check them out, use --submodules.')
    const requestId = randomUUID()
    const request = {
      branch,
      from,
      submodules,
      agents,
      prompt: prompt || undefined,
      attempts: attempts ?? 1,
      focus: false,
    }
    const making = call('worktree.new', { where, requestId, ...request })
    const end = undoOnShutdown(shutdown, call, requestId, async () => staysText((await making).map(({ path }) => path)))
    try {
      const made = await making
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
    } catch (error) {
      if (shutdown.begun) return EXIT.failed
      throw error
    } finally {
      end()
    }
  }
  return withApp(dataFolder(), use, { 'worktree-progress': showProgress })
}

/** Commas part the agents, unless the whole text names one: a profile's name may hold a comma. */
async function specsOf(call: AppCall, list: string, args: string[], hasPrompt: boolean): Promise<AgentSpec[]> {
  const isOneName = await call('agent.spec', { agentId: list }).then(Boolean, () => false)
  const ids = isOneName ? [list] : list.split(',').map((id) => id.trim())
  if (ids.length > MOST_ATTEMPTS) throw new CallError('bad-input', `--agent takes at most ${MOST_ATTEMPTS} agents.`)
  return Promise.all(ids.map((agentId) => call('agent.spec', { agentId, args, hasPrompt })))
}

/**
 * After a Ctrl-C the command cancels its request, and stays until all is undone, so that the next one finds the
 * repository as it was. `outcome` gives the words for a request that was past undoing. The result turns this off.
 */
export function undoOnShutdown(
  shutdown: Shutdown,
  call: AppCall,
  requestId: string,
  outcome: () => Promise<string>,
): () => void {
  let isOver = false
  shutdown.add('stop-starting', 'wait until the worktree is undone', async () => {
    if (isOver) return
    await call('worktree.cancel', { requestId })
    logToStderr(await outcome().catch(messageOf))
  })
  return () => void (isOver = true)
}

export function showProgress({ kind, text }: MakingProgress): void {
  if (kind === 'wait') logToStderr(`${printable(text)} Ctrl-C undoes it all.`)
  else process.stderr.write(printable(text.replace(/\r\n?/g, '\n')))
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
