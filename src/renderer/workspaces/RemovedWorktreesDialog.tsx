import { type ReactNode, useEffect, useState } from 'react'
import { KEPT_DAYS, type RemovedContents, type RemovedWorktree, type SizedWorktree } from '../../shared/removal.ts'
import { counted, size } from '../../shared/words/figures.ts'
import { lossText } from '../../shared/words/removal.ts'
import { call, showError } from '../bridge.ts'
import { closeDialog } from '../store.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog, useAttempt, useClosing } from '../ui/Dialog.tsx'
import { PathList } from './PathList.tsx'
import './worktrees.css'

type Named = Omit<RemovedWorktree, 'removedAt' | 'files'>

const named = ({ id, hostId, repository, branch }: RemovedWorktree): Named => ({ id, hostId, repository, branch })

export function undoRemoval(removed: RemovedWorktree): Promise<unknown> {
  return call('worktree.undo', named(removed))
}

export function RemovedWorktreesDialog(): ReactNode {
  const [removed, setRemoved] = useState<SizedWorktree[] | null>(null)
  const [doomed, setDoomed] = useState<(SizedWorktree & { contents: RemovedContents }) | null>(null)
  const { attempt, busy, problem } = useAttempt()
  const closed = useClosing()
  useEffect(() => void call('worktree.removed', undefined).then(setRemoved, showError), [])
  const restore = (one: RemovedWorktree): void =>
    attempt(() => undoRemoval(one).then(() => closed.aborted || closeDialog()))
  const askToDelete = (one: SizedWorktree): void =>
    attempt(async () => setDoomed({ ...one, contents: await call('worktree.kept', named(one)) }))

  if (doomed) {
    const deleteNow = async (): Promise<void> => {
      const { commits } = doomed.contents
      const newer = await call('worktree.forget', { ...named(doomed), commits })
      if (newer) return setDoomed({ ...doomed, contents: newer })
      setRemoved((all) => all?.filter(({ id }) => id !== doomed.id) ?? null)
      setDoomed(null)
    }
    return (
      <Dialog key="question" title={`Delete the removed worktree ${doomed.branch}?`} wide>
        <p>{lossText(doomed.bytes, doomed.contents.commits)}</p>
        {doomed.contents.files.count > 0 && (
          <PathList title={`It holds ${counted(doomed.contents.files.count, 'file')}:`} list={doomed.contents.files} />
        )}
        {problem}
        <div className="dialog-actions row">
          <Button onClick={() => attempt(async () => setDoomed(null))} data-autofocus>
            Back
          </Button>
          <Button variant="danger" aria-busy={busy} onClick={() => attempt(deleteNow)}>
            {busy ? 'Deleting…' : 'Delete for good'}
          </Button>
        </div>
      </Dialog>
    )
  }
  return (
    <Dialog title="Removed worktrees" wide>
      <p className="muted">Each is kept for {KEPT_DAYS} days. These are of the repositories that are open.</p>
      {removed === null && <p className="muted">Adding up their sizes…</p>}
      {removed?.length === 0 && <p>There are none.</p>}
      <ul className="worktree-list" aria-busy={busy || removed === null}>
        {removed?.map((one) => (
          <li key={one.id} className="row">
            <div className="grow">
              <p className="selectable" title={one.repository}>
                <strong>{one.branch}</strong> <span className="muted">{one.repository}</span>
              </p>
              <p className="muted">
                Removed {new Date(one.removedAt).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })}
                {one.files > 0 && `, with ${counted(one.files, 'uncommitted file')}`}
                {one.bytes !== null && ` · ${size(one.bytes)}`}
              </p>
            </div>
            <Button aria-label={`Restore ${one.branch}`} onClick={() => restore(one)}>
              Restore
            </Button>
            <Button aria-label={`Delete ${one.branch}…`} onClick={() => askToDelete(one)}>
              Delete…
            </Button>
          </li>
        ))}
      </ul>
      {problem}
    </Dialog>
  )
}
