import { Command, FolderOpen, History, type LucideIcon, MessageSquareText, SquareTerminal } from 'lucide-react'
import type { ReactNode } from 'react'
import { agentCommand, type AnyCommandId } from '../../shared/agent-commands.ts'
import { activeWorkspace } from '../../shared/arrangement.ts'
import { CODEX_AGENT } from '../../shared/codex/panes.ts'
import type { CommandId } from '../../shared/commands.ts'
import { HomeNotice } from '../codex/homes/HomeSection.tsx'
import { agentsInOrder } from '../commands/agent-actions.ts'
import { runCommand } from '../commands/run-command.ts'
import { shortcutText } from '../commands/user-keys.ts'
import { AgentIcon } from '../panes/AgentIcon.tsx'
import { useApp } from '../store.ts'
import './welcome.css'

/** The first run, and any workspace without panes. */
export function Welcome(): ReactNode {
  const workspace = useApp(activeWorkspace)
  const system = useApp(({ homes }) => homes[0])
  const agents = agentsInOrder(useApp())
  return (
    <div className="welcome fill">
      <div className="stack">
        <div>
          <h2 className="truncate">{workspace?.name ?? 'Welcome to Tender'}</h2>
          <p className="muted selectable">
            {workspace?.path ?? 'Terminal panes for coding agents. Open a project to begin.'}
          </p>
        </div>
        <ul>
          {!workspace && command('open-folder', FolderOpen, 'Open a folder')}
          {agents.map(({ id, label, icon }, at) => {
            const own = agentCommand('new', id)
            const shortcut = shortcutText(own) ?? (at === 0 ? shortcutText('new-default-agent') : undefined)
            return start(own, `Start ${label}`, <AgentIcon path={icon} size={16} />, shortcut)
          })}
          {command('new-agent', MessageSquareText, 'Start an agent with a prompt')}
          {command('history', History, 'Resume a conversation')}
          {command('new-shell', SquareTerminal, 'Open a shell')}
          {command('palette', Command, 'Show all commands')}
        </ul>
        {system && agents[0]?.spec.agent === CODEX_AGENT && <HomeNotice home={system} />}
      </div>
    </div>
  )
}

function command(id: CommandId, Icon: LucideIcon, label: string): ReactNode {
  return start(id, label, <Icon size={16} className="muted" />, shortcutText(id))
}

function start(id: AnyCommandId, label: string, icon: ReactNode, shortcut?: string): ReactNode {
  return (
    <li key={id}>
      <button type="button" className="row" onClick={() => runCommand(id)}>
        {icon}
        <span className="grow truncate">{label}</span>
        <kbd>{shortcut}</kbd>
      </button>
    </li>
  )
}
