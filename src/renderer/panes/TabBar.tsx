import { ChevronDown, Columns2, Plus, Rows2, X } from 'lucide-react'
import { type ReactNode, useEffect, useRef } from 'react'
import { activeWorkspace } from '../../shared/arrangement.ts'
import { paneIdsIn, type Tab } from '../../shared/layout.ts'
import { act } from '../bridge.ts'
import { CommandIcon, commandHint } from '../commands/CommandIcon.tsx'
import { runCommand } from '../commands/run-command.ts'
import { openDialog, paneIn, useApp } from '../store.ts'
import { goToPane } from '../terminal/terminals.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { AgentBadge, PaneLabel } from './PaneLabel.tsx'
import './tab-bar.css'

export function TabBar(): ReactNode {
  const workspace = useApp(activeWorkspace)
  return (
    <div className="tab-bar row">
      <nav aria-label="Tabs">
        {workspace?.tabs.map((tab) => (
          <TabButton key={tab.id} tab={tab} current={tab.id === workspace.activeTabId} />
        ))}
      </nav>
      <Button
        look="quiet"
        data-testid="new-codex-pane"
        title={commandHint('new-codex')}
        onClick={() => runCommand('new-codex')}
      >
        <Plus size={14} aria-label="New" /> Codex
      </Button>
      <Button
        look="quiet"
        data-testid="new-shell-pane"
        title={commandHint('new-shell')}
        onClick={() => runCommand('new-shell')}
      >
        <Plus size={14} aria-label="New" /> Shell
      </Button>
      <CommandIcon icon={ChevronDown} command="new-pane" />
      <CommandIcon icon={Columns2} command="split-right" />
      <CommandIcon icon={Rows2} command="split-down" />
    </div>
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
    <div ref={ref} className="tab row" data-current={current}>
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
      <IconButton
        icon={X}
        label="Close tab"
        onClick={() => panes.forEach(({ id }) => act('pane.close', { paneId: id, force: true }))}
      />
    </div>
  )
}
