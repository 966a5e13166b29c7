// The program for each kind of pane.
import { type AgentEvent, type AgentStatus, NO_STATUS, nextStatus } from '../../../shared/agent-status.ts'
import type { Banner, PaneSpec } from '../../../shared/panes.ts'
import type { AgentServices } from '../../agents/agent.ts'
import type { Agents } from '../../agents/agents.ts'
import { commandProgram, findCommand, findShell, shellProgram } from '../../panes/plain-programs.ts'
import type { PaneLink, Program } from '../../panes/program.ts'
import type { SavedPane } from '../../panes/saved-pane.ts'
import { runningText } from '../../panes/shell-text.ts'

interface ProgramServices extends AgentServices {
  agents: Agents
  /** Starts the agent that waits for a set-up. */
  goOn(): Promise<void>
}

export function programOf({ spec, resume }: SavedPane, link: PaneLink, services: ProgramServices): Program {
  switch (spec.kind) {
    case 'shell':
      return shellProgram(link.host, () => services.settings().shell)
    case 'command':
      return commandProgram(spec, link.host, services.loginEnvironment)
    case 'agent':
      return services.agents.program(spec, resume, link)
    case 'set-up':
      return setUpProgram(spec, resume === true, link, services)
    case 'changes':
      return viewProgram('Changes')
    case 'task-log':
      return viewProgram(`Log of ${spec.task}`)
  }
}

/** The page draws such a pane by itself. */
function viewProgram(title: string): Program {
  const prepare = (): Promise<never> => Promise.reject(new Error('This pane runs no program.'))
  return { startsWhenRestored: false, redrawsOnResume: true, title: () => title, prepare }
}

/** Runs a worktree's set-up command. Its agent is started once, after a success or on the user's word. */
function setUpProgram(
  { command, next }: PaneSpec & { kind: 'set-up' },
  hasGoneOn: boolean,
  { host, changed, now }: PaneLink,
  { loginEnvironment, settings, goOn }: ProgramServices,
): Program {
  const proceed = async (): Promise<void> => {
    if (hasGoneOn) return
    hasGoneOn = true
    changed()
    await goOn()
  }
  let isRunning = false
  return {
    startsWhenRestored: false,
    title: () => 'Set-up',
    get resume() {
      return hasGoneOn || null
    },
    get banners(): Banner[] {
      return hasGoneOn || isRunning || now().process ? [] : [{ kind: 'set-up-failed', hasAgent: next !== null }]
    },
    act: ({ type }) => (type === 'go-on' ? proceed() : undefined),
    async prepare({ cwd }) {
      isRunning = true
      const env = await loginEnvironment(host)
      if (typeof command !== 'string') return { command: await findCommand(host, command, cwd, env) }
      return { command: runningText(await findShell(host, settings().shell, cwd, env), command, host.path) }
    },
    // A set-up that has succeeded is nothing to call the user to.
    readStatus: (status: AgentStatus, event: AgentEvent) =>
      event.type === 'exited' && !event.failed ? NO_STATUS : nextStatus(status, event),
    async finish(outcome) {
      if (outcome.kind === 'exited' && outcome.exit.code === 0) await proceed()
      isRunning = false
      return null
    },
  }
}
