import { Maximize2, Minimize2, X } from 'lucide-react'
import { type ReactNode, useEffect, useRef } from 'react'
import type { Tab } from '../../shared/layout.ts'
import { isView, type PaneView } from '../../shared/panes.ts'
import { act } from '../bridge.ts'
import { ChangesView } from '../changes/ChangesView.tsx'
import { isRunningCommand } from '../commands/run-command.ts'
import { PaneCard } from '../notices/PaneCard.tsx'
import { PaneBanners, PaneEnding } from '../notices/PaneNotices.tsx'
import { openDialog, paneIn, useApp, usePage } from '../store.ts'
import { TaskLogView } from '../tasks/TaskDetails.tsx'
import { FindBar } from '../terminal/FindBar.tsx'
import { TerminalView } from '../terminal/TerminalView.tsx'
import { Button, IconButton } from '../ui/Button.tsx'
import { endPanes } from './end-panes.ts'
import { AgentBadge, PaneLabel } from './PaneLabel.tsx'

export function PaneFrame({ paneId, tab, visible }: { paneId: string; tab: Tab; visible: boolean }): ReactNode {
  const pane = useApp((state) => paneIn(state, paneId))
  const active = tab.activePaneId === paneId
  const inSplit = tab.layout.kind === 'split'
  const isSearched = usePage(({ searchedPaneId }) => searchedPaneId === paneId)
  if (!pane) return null
  const activate = (): void => {
    if (!active) act('pane.focus', { paneId })
  }
  return (
    <div
      role="group"
      aria-label={pane.title}
      className="pane column"
      data-testid="pane"
      data-pane-id={paneId}
      data-phase={pane.phase.kind}
      data-active={active}
      onMouseDown={activate}
    >
      {(inSplit || isRunningCommand(pane)) && (
        <div className="pane-title row">
          <PaneLabel pane={pane} />
          <span className="grow" />
          <AgentBadge panes={[pane]} />
          {isRunningCommand(pane) && (
            <Button variant="quiet" onClick={() => openDialog({ kind: 'send-to-background', paneId })}>
              Send to background
            </Button>
          )}
          {inSplit && (
            <>
              <IconButton
                icon={tab.zoomed ? Minimize2 : Maximize2}
                label={tab.zoomed ? 'Show all panes' : 'Zoom pane'}
                onClick={() => act('pane.zoom', { paneId })}
              />
              <IconButton icon={X} label="Close pane" onClick={() => endPanes('close', [paneId])} />
            </>
          )}
        </div>
      )}
      {isView(pane.spec) ? (
        <ViewBody pane={pane} visible={visible} active={active} onFocus={activate} />
      ) : (
        <>
          <PaneBanners pane={pane} />
          <div className="pane-body" onFocus={activate}>
            <TerminalView paneId={paneId} visible={visible} active={active} />
            {isSearched && <FindBar paneId={paneId} />}
            <PaneCard pane={pane} />
          </div>
          <PaneEnding pane={pane} />
        </>
      )}
    </div>
  )
}

interface ViewProps {
  pane: PaneView
  visible: boolean
  active: boolean
  onFocus(): void
}

/** What a pane shows in place of a terminal. Out of sight it fetches nothing. */
function ViewBody({ pane: { spec, workspaceId }, visible, active, onFocus }: ViewProps): ReactNode {
  const ref = useRef<HTMLDivElement>(null)
  // Otherwise the keys would go on reaching the terminal beside it.
  useEffect(() => {
    if (visible && active && !ref.current?.contains(document.activeElement)) ref.current?.focus()
  }, [visible, active])
  return (
    <div ref={ref} className="pane-body pane-view column" tabIndex={-1} onFocus={onFocus}>
      {spec.kind === 'task-log' ? (
        visible && <TaskLogView workspaceId={workspaceId} name={spec.task} />
      ) : (
        <ChangesView workspaceId={workspaceId} visible={visible} />
      )}
    </div>
  )
}
