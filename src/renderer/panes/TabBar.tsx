import { ChevronDown, Columns2, Plus, Rows2, X } from 'lucide-react'
import { type ReactNode, useEffect, useRef } from 'react'
import { activeWorkspace } from '../../shared/arrangement.ts'
import { paneIdsIn, type Tab } from '../../shared/layout.ts'
import { showError } from '../bridge.ts'
import { CommandIcon, commandHint } from '../commands/CommandIcon.tsx'
import { runCommand } from '../commands/run-command.ts'
import { openDialog, paneIn, useApp } from '../store.ts'
import { goToPane } from '../terminal/terminals.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { AgentIcon } from './AgentIcon.tsx'
import { endPanes } from './end-panes.ts'
import { openPane } from './open-pane.ts'
import { AgentBadge, isWaiting, PaneLabel } from './PaneLabel.tsx'
import { WaitingOutOfSight } from './WaitingOutOfSight.tsx'
import './tab-bar.css'

export function TabBar(): ReactNode {
  const workspace = useApp(activeWorkspace)
  const found = useApp((state) => state.offers).filter(({ isFound }) => isFound)
  const strip = useRef<HTMLElement>(null)
  return (
    <div className="tab-bar row">
      <nav ref={strip} aria-label="Tabs">
        {workspace?.tabs.map((tab) => (
          <TabButton key={tab.id} tab={tab} current={tab.id === workspace.activeTabId} />
        ))}
      </nav>
      <WaitingOutOfSight within={strip} />
      <NewPaneButton command="new-codex" label="Codex" />
      <NewPaneButton command="new-shell" label="Shell" />
      {found.map(({ id, label, icon, spec }) => (
        <button
          key={id}
          type="button"
          className="icon-button"
          aria-label={`New ${label}`}
          title={`New ${label}`}
          onClick={() => void openPane(spec).catch(showError)}
        >
          <AgentIcon path={icon} />
        </button>
      ))}
      <CommandIcon icon={ChevronDown} command="new-pane" />
      <span className="split-buttons row">
        <CommandIcon icon={Columns2} command="split-right" />
        <CommandIcon icon={Rows2} command="split-down" />
      </span>
    </div>
  )
}

function NewPaneButton({ command, label }: { command: 'new-codex' | 'new-shell'; label: string }): ReactNode {
  return (
    <Button
      variant="quiet"
      data-testid={`${command}-pane`}
      title={commandHint(command)}
      onClick={() => runCommand(command)}
    >
      <Plus size={14} aria-label="New" /> {label}
    </Button>
  )
}

function TabButton({ tab, current }: { tab: Tab; current: boolean }): ReactNode {
  const state = useApp()
  const ref = useRef<HTMLDivElement>(null)
  useEffect(() => {
    if (current) ref.current?.scrollIntoView({ inline: 'nearest' })
  }, [current])

  const panes = paneIdsIn(tab.layout).flatMap((id) => paneIn(state, id) ?? [])
  const pane = paneIn(state, tab.activePaneId)
  if (!pane) return null
  return (
    <div ref={ref} className="tab row" data-current={current} data-waiting={panes.find(isWaiting)?.id}>
      <button
        type="button"
        className="row grow"
        aria-current={current}
        onClick={() => goToPane(pane.id)}
        onDoubleClick={() => openDialog({ kind: 'rename', paneId: pane.id })}
      >
        <PaneLabel pane={pane} />
        {panes.length > 1 && <span className="muted">+{panes.length - 1}</span>}
        <AgentBadge panes={panes} />
      </button>
      <IconButton icon={X} label="Close tab" onClick={() => endPanes('close', paneIdsIn(tab.layout))} />
    </div>
  )
}
