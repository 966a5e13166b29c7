import { type ReactNode, useEffect } from 'react'
import { holdsAgent } from '../../shared/panes.ts'
import { counted } from '../../shared/words/figures.ts'
import { stateText } from '../../shared/words/merging.ts'
import { messageLine } from '../../shared/words/panes.ts'
import type { Workspace } from '../../shared/workspace.ts'
import { act } from '../bridge.ts'
import { LineCounts } from '../changes/ChangesRow.tsx'
import { AgentIcon } from '../panes/AgentIcon.tsx'
import { showView } from '../panes/open-pane.ts'
import { AgentBadge } from '../panes/PaneLabel.tsx'
import { closeDialog, openDialog, useApp, useChanges } from '../store.ts'
import { Button } from '../ui/Button.tsx'
import './worktrees.css'
import { Dialog } from '../ui/Dialog.tsx'

/** The attempts at each task that has more than one open, by their group's id. */
export function attemptsIn(workspaces: Workspace[]): Map<string, Workspace[]> {
  const groups = new Map<string, Workspace[]>()
  for (const workspace of workspaces) {
    const group = workspace.worktree?.attemptGroup
    if (group) groups.set(group, [...(groups.get(group) ?? []), workspace])
  }
  return new Map([...groups].filter(([, attempts]) => attempts.length > 1))
}

/** The branch that the user asked for, before the attempts were numbered. */
export function nameOfAttempts([first]: Workspace[]): string {
  return first?.name.replace(/-\d+(-restored.*)?$/, '') ?? ''
}

export function AttemptsDialog({ group }: { group: string }): ReactNode {
  const attempts = useApp((state) => state.workspaces).filter(({ worktree }) => worktree?.attemptGroup === group)
  return (
    <Dialog title={`Attempts at ${nameOfAttempts(attempts)}`} wide>
      <ul className="attempts">
        {attempts.map((one) => (
          <Attempt key={one.id} workspace={one} otherIds={attempts.flatMap(({ id }) => (id === one.id ? [] : id))} />
        ))}
      </ul>
    </Dialog>
  )
}

function Attempt({ workspace, otherIds }: { workspace: Workspace; otherIds: string[] }): ReactNode {
  const { id: workspaceId, name, port } = workspace
  const summary = useChanges(workspaceId)
  useEffect(() => act('changes.look', { workspaceId }), [workspaceId])
  const own = useApp((state) => state.panes).filter((pane) => pane.workspaceId === workspaceId)
  const agents = own.filter(holdsAgent)
  const state = summary?.merge?.state
  const keep = (): void =>
    openDialog(
      state === 'merged'
        ? { kind: 'remove-attempts', workspaceIds: otherIds }
        : { kind: 'keep-attempt', workspaceId, otherIds },
    )
  return (
    <li aria-label={name} data-testid="attempt">
      <div className="row">
        <h3 className="grow">{name}</h3>
        <span className="muted selectable">Port {port}</span>
      </div>
      {summary && !summary.problem ? (
        <div>
          <p>
            {counted(summary.files, 'file')} <LineCounts {...summary} />
          </p>
          <p className="muted">{summary.merge && stateText(summary.merge, summary.base)}</p>
        </div>
      ) : (
        <p className="muted">{summary?.problem ?? 'Its changes are not counted yet.'}</p>
      )}
      {(agents.length > 0 ? agents : own.filter(({ spec }) => spec.kind === 'set-up')).map((pane) => (
        <div key={pane.id}>
          <p className="row">
            <AgentIcon path={pane.icon} />
            <strong className="grow truncate">{pane.title}</strong>
            <AgentBadge panes={[pane]} withText />
          </p>
          <p className="selectable">{messageLine(pane)}</p>
        </div>
      ))}
      <div className="row">
        <Button onClick={() => (closeDialog(), showView(workspaceId, { kind: 'changes' }))}>Review</Button>
        <Button disabled={state === 'empty'} onClick={keep}>
          Keep this one…
        </Button>
      </div>
    </li>
  )
}
