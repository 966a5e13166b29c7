import { Command, FolderOpen, History, type LucideIcon, MessageSquareText, SquareTerminal } from 'lucide-react'
import type { ReactNode } from 'react'
import { activeWorkspace } from '../../shared/arrangement.ts'
import { CODEX_AGENT } from '../../shared/codex/panes.ts'
import type { CommandId } from '../../shared/commands.ts'
import { showError } from '../bridge.ts'
import { HomeNotice } from '../codex/homes/HomeSection.tsx'
import { shortcutText } from '../commands/keys.ts'
import { runCommand } from '../commands/run-command.ts'
import { AgentIcon } from '../panes/AgentIcon.tsx'
import { openPane } from '../panes/open-pane.ts'
import { useApp } from '../store.ts'
import './welcome.css'

/** The first run, and any workspace without panes. */
export function Welcome(): ReactNode {
  const workspace = useApp(activeWorkspace)
  const system = useApp(({ homes }) => homes[0])
  const offers = useApp((state) => state.offers)
  const codexIcon = offers.find(({ spec }) => spec.agent === CODEX_AGENT)?.icon ?? null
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
          {start(
            'Start Codex',
            <AgentIcon path={codexIcon} size={16} />,
            () => runCommand('new-codex'),
            shortcutText('new-codex'),
          )}
          {offers
            .filter(({ isFound }) => isFound)
            .map(({ label, icon, spec }) =>
              start(`Start ${label}`, <AgentIcon path={icon} size={16} />, () => void openPane(spec).catch(showError)),
            )}
          {command('new-agent', MessageSquareText, 'Start an agent with a prompt')}
          {command('resume-codex', History, 'Resume a conversation')}
          {command('new-shell', SquareTerminal, 'Open a shell')}
          {command('palette', Command, 'Show all commands')}
        </ul>
        {system && <HomeNotice home={system} />}
      </div>
    </div>
  )
}

function command(id: CommandId, Icon: LucideIcon, label: string): ReactNode {
  return start(label, <Icon size={16} className="muted" />, () => runCommand(id), shortcutText(id))
}

function start(label: string, icon: ReactNode, run: () => void, shortcut?: string): ReactNode {
  return (
    <li key={label}>
      <button type="button" className="row" onClick={run}>
        {icon}
        <span className="grow">{label}</span>
        <kbd>{shortcut}</kbd>
      </button>
    </li>
  )
}
