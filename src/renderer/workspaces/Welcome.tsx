import { Bot, Command, FolderOpen, History, type LucideIcon, SquareTerminal } from 'lucide-react'
import type { ReactNode } from 'react'
import { activeWorkspace } from '../../shared/arrangement.ts'
import type { CommandId } from '../../shared/commands.ts'
import { shortcutText } from '../commands/keys.ts'
import { runCommand } from '../commands/run-command.ts'
import { HomeNotice } from '../homes/HomeSection.tsx'
import { useApp } from '../store.ts'
import './welcome.css'

type Start = [command: CommandId, icon: LucideIcon, label: string]

const OPEN_FOLDER: Start = ['open-folder', FolderOpen, 'Open a folder']
const PANES: Start[] = [
  ['new-codex', Bot, 'Start Codex'],
  ['resume-codex', History, 'Resume a conversation'],
  ['new-shell', SquareTerminal, 'Open a shell'],
  ['palette', Command, 'Show all commands'],
]

/** The first run, and any workspace without panes. */
export function Welcome(): ReactNode {
  const workspace = useApp(activeWorkspace)
  const system = useApp(({ homes }) => homes[0])
  return (
    <div className="welcome">
      <div className="stack">
        <div>
          <h2 className="truncate">{workspace?.name ?? 'Welcome to Tender'}</h2>
          <p className="muted selectable">
            {workspace?.path ?? 'Terminal panes for coding agents. Open a project to begin.'}
          </p>
        </div>
        <ul>
          {(workspace ? PANES : [OPEN_FOLDER, ...PANES]).map(([command, Icon, label]) => (
            <li key={command}>
              <button type="button" className="row" onClick={() => runCommand(command)}>
                <Icon size={16} className="muted" />
                <span className="grow">{label}</span>
                <kbd>{shortcutText(command)}</kbd>
              </button>
            </li>
          ))}
        </ul>
        {system && <HomeNotice home={system} />}
      </div>
    </div>
  )
}
