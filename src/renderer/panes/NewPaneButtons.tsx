import { Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import { agentCommand } from '../../shared/agent-commands.ts'
import { agentsInOrder } from '../commands/agent-actions.ts'
import { commandHint } from '../commands/CommandIcon.tsx'
import { runCommand } from '../commands/run-command.ts'
import { shortcutText, withShortcut } from '../commands/user-keys.ts'
import { useApp } from '../store.ts'
import { Button } from '../ui/Button.tsx'
import { AgentIcon } from './AgentIcon.tsx'

/** The default agent and the shell by name, and each other agent by its icon. Profiles have no icon to tell them apart. */
export function NewPaneButtons(): ReactNode {
  const [first, ...others] = agentsInOrder(useApp())
  const own = first && agentCommand('new', first.id)
  return (
    <>
      {own && (
        <Button
          variant="quiet"
          data-testid={`new-${first.id}-pane`}
          title={withShortcut(`New ${first.label}`, shortcutText(own) ? own : 'new-default-agent')}
          onClick={() => runCommand(own)}
        >
          <Plus size={14} aria-label="New" /> <span className="truncate">{first.label}</span>
        </Button>
      )}
      <Button
        variant="quiet"
        data-testid="new-shell-pane"
        title={commandHint('new-shell')}
        onClick={() => runCommand('new-shell')}
      >
        <Plus size={14} aria-label="New" /> Shell
      </Button>
      {others
        .filter(({ isProfile }) => !isProfile)
        .map(({ id, label, icon }) => (
          <button
            key={id}
            type="button"
            className="icon-button"
            data-testid={`new-${id}-pane`}
            aria-label={`New ${label}`}
            title={withShortcut(`New ${label}`, agentCommand('new', id))}
            onClick={() => runCommand(agentCommand('new', id))}
          >
            <AgentIcon path={icon} />
          </button>
        ))}
    </>
  )
}
