import { ChevronDown, Columns2, Rows2, X } from 'lucide-react'
import { type ReactNode, useRef } from 'react'
import { activeWorkspace } from '../../shared/arrangement.ts'
import { paneIdsIn, type Tab } from '../../shared/layout.ts'
import { CommandIcon } from '../commands/CommandIcon.tsx'
import { openDialog, paneIn, useApp } from '../store.ts'
import { goToPane } from '../terminal/terminals.ts'
import { IconButton } from '../ui/Button.tsx'
import { useKeptInView } from '../ui/use-kept-in-view.ts'
import { endPanes } from './end-panes.ts'
import { NewPaneButtons } from './NewPaneButtons.tsx'
import { AgentBadge, isWaiting, PaneLabel } from './PaneLabel.tsx'
import { WaitingOutOfSight } from './WaitingOutOfSight.tsx'
import './tab-bar.css'

export function TabBar(): ReactNode {
  const workspace = useApp(activeWorkspace)
  const strip = useRef<HTMLElement>(null)
  return (
    <div className="tab-bar row">
      <nav ref={strip} aria-label="Tabs">
        {workspace?.tabs.map((tab) => (
          <TabButton key={tab.id} tab={tab} current={tab.id === workspace.activeTabId} />
        ))}
      </nav>
      <WaitingOutOfSight within={strip} />
      <NewPaneButtons />
      <CommandIcon icon={ChevronDown} command="new-pane" />
      <span className="split-buttons row">
        <CommandIcon icon={Columns2} command="split-right" />
        <CommandIcon icon={Rows2} command="split-down" />
      </span>
    </div>
  )
}

function TabButton({ tab, current }: { tab: Tab; current: boolean }): ReactNode {
  const state = useApp()
  const ref = useRef<HTMLDivElement>(null)
  useKeptInView(ref, current, 'nav')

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
