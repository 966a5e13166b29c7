import { Command, Folder, FolderPlus, GitBranch, GitBranchPlus, History, Play, Settings, Trash2 } from 'lucide-react'
import { type ReactNode, useEffect, useRef } from 'react'
import type { WorkspaceView } from '../../shared/arrangement.ts'
import { paneIdsIn } from '../../shared/layout.ts'
import type { PaneView } from '../../shared/panes.ts'
import { act } from '../bridge.ts'
import { ChangesRow } from '../changes/ChangesRow.tsx'
import { commandHint, CommandIcon } from '../commands/CommandIcon.tsx'
import { mergedIn } from '../merging/RemoveMergedDialog.tsx'
import { AgentBadge, isWaiting, PaneLabel } from '../panes/PaneLabel.tsx'
import { WaitingOutOfSight } from '../panes/WaitingOutOfSight.tsx'
import { LeftoverRows } from '../processes/Leftovers.tsx'
import { activePane, openDialog, paneIn, useApp } from '../store.ts'
import { TaskRows } from '../tasks/TaskRows.tsx'
import { goToPane } from '../terminal/terminals.ts'
import { IconButton } from '../ui/Button.tsx'
import { attemptsIn, nameOfAttempts } from '../workspaces/AttemptsDialog.tsx'
import { groupsOf } from './groups.ts'
import './sidebar.css'

export function Sidebar(): ReactNode {
  const workspaces = useApp((state) => state.workspaces)
  const changes = useApp((state) => state.changes)
  const list = useRef<HTMLUListElement>(null)
  return (
    <nav className="sidebar" aria-label="Workspaces">
      <div className="sidebar-title row">
        <span className="grow">Workspaces</span>
        <CommandIcon icon={FolderPlus} command="open-folder" />
        <CommandIcon icon={Command} command="palette" />
        <CommandIcon icon={Settings} command="settings" />
      </div>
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
      <button
        type="button"
        className="sidebar-row sidebar-history row muted"
        data-testid="show-history"
        title={commandHint('history')}
        onClick={() => openDialog({ kind: 'history' })}
      >
        <History size={14} />
        History
      </button>
    </nav>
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

function PaneRow({ pane, isCurrent }: { pane: PaneView; isCurrent: boolean }): ReactNode {
  const ref = useRef<HTMLButtonElement>(null)
  useEffect(() => {
    if (isCurrent) ref.current?.scrollIntoView({ block: 'nearest' })
  }, [isCurrent])
  const { id, name, title, topic, lastMessage, unseen } = pane
  const detail = lastMessage ?? (topic && (name === null ? title : topic))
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
        {detail && (
          <span className="sidebar-detail truncate muted" title={detail}>
            {detail}
          </span>
        )}
      </button>
      <LeftoverRows subject={id} taskOf={null} />
    </li>
  )
}
