import {
  Command,
  Folder,
  FolderPlus,
  GitBranch,
  GitBranchPlus,
  History,
  LayoutList,
  type LucideIcon,
  PanelLeftClose,
  PanelLeftOpen,
  Play,
  Settings,
  Trash2,
} from 'lucide-react'
import { memo, type ReactNode, useRef, useState } from 'react'
import type { WorkspaceView } from '../../shared/arrangement.ts'
import { paneIdsIn } from '../../shared/layout.ts'
import type { PaneView } from '../../shared/panes.ts'
import { messageLine } from '../../shared/words/panes.ts'
import { act } from '../bridge.ts'
import { ChangesRow } from '../changes/ChangesRow.tsx'
import { commandHint, CommandIcon } from '../commands/CommandIcon.tsx'
import { mergedIn } from '../merging/RemoveMergedDialog.tsx'
import { AgentBadge, isWaiting, PaneLabel } from '../panes/PaneLabel.tsx'
import { StatusAge } from '../panes/StatusAge.tsx'
import { WaitingOutOfSight } from '../panes/WaitingOutOfSight.tsx'
import { LeftoverRows } from '../processes/Leftovers.tsx'
import { activePane, openDialog, paneIn, useApp } from '../store.ts'
import { TaskRows } from '../tasks/TaskRows.tsx'
import { goToPane } from '../terminal/terminals.ts'
import { IconButton } from '../ui/Button.tsx'
import { useKeptInView } from '../ui/use-kept-in-view.ts'
import { attemptsIn, nameOfAttempts } from '../workspaces/AttemptsDialog.tsx'
import { groupsOf } from './groups.ts'
import { SidebarEdge } from './SidebarEdge.tsx'
import './sidebar.css'

export function Sidebar(): ReactNode {
  const isFolded = useApp(({ settings }) => settings.sidebarFolded)
  const saved = useApp(({ settings }) => settings.sidebarWidth)
  const [dragged, setDragged] = useState<number | null>(null)
  const width = isFolded ? undefined : (dragged ?? saved ?? undefined)
  // The buttons are the same elements in both forms, so that the one that folds it keeps the focus.
  return (
    <nav className="sidebar" aria-label="Workspaces" data-folded={isFolded} style={{ width }}>
      <div className="sidebar-title row">
        <span className="sidebar-label grow truncate">Workspaces</span>
        <CommandIcon icon={FolderPlus} command="open-folder" />
        <CommandIcon icon={Command} command="palette" />
        <CommandIcon icon={Settings} command="settings" />
        <CommandIcon icon={isFolded ? PanelLeftOpen : PanelLeftClose} command="fold-sidebar" />
      </div>
      {!isFolded && <Workspaces />}
      <div className="sidebar-views">
        <ViewButton icon={LayoutList} kind="overview" label="Overview" />
        <ViewButton icon={History} kind="history" label="History" />
      </div>
      {!isFolded && <SidebarEdge onDrag={setDragged} />}
    </nav>
  )
}

type ViewProps = { icon: LucideIcon; kind: 'overview' | 'history'; label: string }

function ViewButton({ icon: Icon, kind, label }: ViewProps): ReactNode {
  return (
    <button
      type="button"
      className="sidebar-row row muted"
      data-testid={`show-${kind}`}
      aria-label={label}
      title={commandHint(kind)}
      onClick={() => openDialog({ kind })}
    >
      <Icon size={14} />
      <span className="sidebar-label">{label}</span>
    </button>
  )
}

function Workspaces(): ReactNode {
  const workspaces = useApp((state) => state.workspaces)
  const changes = useApp((state) => state.changes)
  const list = useRef<HTMLUListElement>(null)
  return (
    <>
      <ul ref={list} className="workspaces stack">
        {groupsOf({ workspaces, changes }).map(({ key, repository, main, others }) => (
          <li key={key}>
            {main ? (
              <WorkspaceSection workspace={main} />
            ) : (
              <p className="repository-name truncate muted" title={repository}>
                {repository.split(/[\\/]/).at(-1)}
              </p>
            )}
            {others.length > 0 && (
              <ul className="worktrees stack close" aria-label={`Worktrees of ${repository}`}>
                {others.map((workspace) => (
                  <li key={workspace.id}>
                    <WorkspaceSection workspace={workspace} />
                  </li>
                ))}
              </ul>
            )}
            {[...attemptsIn(others)].map(([group, attempts]) => (
              <button
                key={group}
                type="button"
                className="sidebar-row changes-row row muted"
                onClick={() => openDialog({ kind: 'attempts', group })}
              >
                <span className="truncate">
                  Compare {attempts.length} attempts at {nameOfAttempts(attempts)}…
                </span>
              </button>
            ))}
            <RemoveMergedRow workspaceIds={mergedIn({ workspaces: others, changes })} />
          </li>
        ))}
        {workspaces.length === 0 && (
          <li className="sidebar-empty muted">Folders that you open appear here, with their panes and tasks.</li>
        )}
      </ul>
      <WaitingOutOfSight within={list} withText />
    </>
  )
}

function RemoveMergedRow({ workspaceIds }: { workspaceIds: string[] }): ReactNode {
  if (workspaceIds.length === 0) return null
  return (
    <button
      type="button"
      className="sidebar-row changes-row row muted"
      onClick={() => openDialog({ kind: 'remove-merged', workspaceIds })}
    >
      Remove {workspaceIds.length} merged…
    </button>
  )
}

function WorkspaceSection({ workspace }: { workspace: WorkspaceView }): ReactNode {
  const state = useApp()
  const { id: workspaceId, name, path, port, worktree, tabs } = workspace
  const current = activePane(state)
  const panes = tabs.flatMap(({ layout }) => paneIdsIn(layout)).flatMap((id) => paneIn(state, id) ?? [])
  const Icon = worktree ? GitBranch : Folder
  return (
    <>
      <div className="workspace-row row">
        <button
          type="button"
          className="row grow"
          title={path}
          aria-current={workspaceId === state.activeWorkspaceId}
          onClick={() => act('workspace.activate', { workspaceId })}
        >
          <Icon size={14} />
          <span className={worktree?.attemptGroup ? 'truncate attempt-name' : 'truncate'}>
            <bdi>{name}</bdi>
          </span>
          {workspaceId !== state.activeWorkspaceId && <AgentBadge panes={panes.filter(isWaiting)} />}
        </button>
        <span
          className="workspace-port muted selectable"
          title={`$TENDER_PORT is ${port} here. The next nine are this workspace's too.`}
        >
          :{port}
        </span>
        <span className="workspace-actions">
          <IconButton
            icon={Play}
            label={`Start a task in ${name}`}
            onClick={() => openDialog({ kind: 'start-task', workspaceId })}
          />
          <IconButton
            icon={GitBranchPlus}
            label={`New worktree from ${name}`}
            onClick={() => openDialog({ kind: 'new-worktree', workspaceId })}
          />
          <IconButton
            icon={Trash2}
            label={`Remove ${name}`}
            onClick={() => openDialog({ kind: 'remove-workspace', workspaceId })}
          />
        </span>
      </div>
      <ChangesRow workspace={workspace} />
      <ul>
        {panes.map((pane) => (
          <PaneRow key={pane.id} pane={pane} isCurrent={pane === current} />
        ))}
      </ul>
      <TaskRows workspace={workspace} />
    </>
  )
}

const PaneRow = memo(function PaneRow({ pane, isCurrent }: { pane: PaneView; isCurrent: boolean }): ReactNode {
  const ref = useRef<HTMLButtonElement>(null)
  useKeptInView(ref, isCurrent, '.workspaces')
  const { id, name, title, topic, unseen } = pane
  const detail = messageLine(pane) || (topic && (name === null ? title : topic))
  return (
    <li>
      <button
        ref={ref}
        type="button"
        className="sidebar-pane"
        aria-current={isCurrent}
        data-unseen={unseen}
        data-waiting={isWaiting(pane) ? id : undefined}
        onClick={() => goToPane(id)}
      >
        <span className="row">
          <PaneLabel pane={pane} />
          <AgentBadge panes={[pane]} withText />
        </span>
        {(detail || pane.since !== null) && (
          <span className="sidebar-more row">
            {detail && (
              <span className="sidebar-detail truncate muted" title={detail}>
                {detail}
              </span>
            )}
            <StatusAge pane={pane} />
          </span>
        )}
      </button>
      <LeftoverRows subject={id} taskOf={null} />
    </li>
  )
})
