import { type ReactNode, useEffect, useState } from 'react'
import { KEPT_DAYS, type RemovedWorktree } from '../../shared/removal.ts'
import { counted } from '../../shared/words/removal.ts'
import { call, showError } from '../bridge.ts'
import { closeDialog } from '../store.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog, useAttempt, useClosing } from '../ui/Dialog.tsx'
import './worktrees.css'

export function undoRemoval({ id, hostId, repository, branch }: RemovedWorktree): Promise<unknown> {
  return call('worktree.undo', { id, hostId, repository, branch })
}

export function RemovedWorktreesDialog(): ReactNode {
  const [removed, setRemoved] = useState<RemovedWorktree[] | null>(null)
  const { attempt, busy, problem } = useAttempt()
  const closed = useClosing()
  useEffect(() => void call('worktree.removed', undefined).then(setRemoved, showError), [])
  const restore = (one: RemovedWorktree): void =>
    attempt(() => undoRemoval(one).then(() => closed.aborted || closeDialog()))
  return (
    <Dialog title="Removed worktrees" wide>
      <p className="muted">
        Each is kept for {KEPT_DAYS} days, inside its repository. These are of the repositories that are open.
      </p>
      {removed?.length === 0 && <p>There are none.</p>}
      <ul className="worktree-list" aria-busy={busy || removed === null}>
        {removed?.map((one) => (
          <li key={one.id} className="row">
            <div className="grow">
              <p className="truncate" title={one.repository}>
                <strong>{one.branch}</strong> <span className="muted">{one.repository}</span>
              </p>
              <p className="muted">
                Removed {new Date(one.removedAt).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })}
                {one.files > 0 && `, with ${counted(one.files, 'uncommitted file')}`}
              </p>
            </div>
            <Button aria-label={`Restore ${one.branch}`} onClick={() => restore(one)}>
              Restore
            </Button>
          </li>
        ))}
      </ul>
      {problem}
    </Dialog>
  )
}
