import { type FormEvent, type ReactNode, useState } from 'react'
import type { AppState } from '../../shared/app-state.ts'
import { REMOVING_ATTEMPTS, REMOVING_MERGED } from '../../shared/words/merging.ts'
import { closeDialog, type OpenDialog } from '../store.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog, useAttempt, useClosing } from '../ui/Dialog.tsx'
import { useRemovals } from './use-removals.tsx'

/** The ids of the merged worktrees that Tender made. */
export function mergedIn({ workspaces, changes }: Pick<AppState, 'workspaces' | 'changes'>): string[] {
  const merged = changes.filter(({ merge, problem }) => merge?.state === 'merged' && problem === null)
  return workspaces.filter(({ id, worktree }) => worktree && merged.some((one) => one.id === id)).map(({ id }) => id)
}

/** Removes merged worktrees, or the attempts that are left once one is merged, whatever work those hold. */
export function RemoveMergedDialog(dialog: OpenDialog & { kind: 'remove-merged' | 'remove-attempts' }): ReactNode {
  const onlyMerged = dialog.kind === 'remove-merged'
  const { attempt, busy, problem } = useAttempt()
  const closed = useClosing()
  const { list, count, remove } = useRemovals(dialog.workspaceIds, onlyMerged)
  const [wasRefused, setWasRefused] = useState(dialog.wasRefused)
  const submit = (event: FormEvent): void => {
    event.preventDefault()
    if (!count) return
    attempt(async () => {
      if ((await remove(closed)).length > 0) setWasRefused(true)
      else if (!closed.aborted) closeDialog()
    })
  }

  const plan = onlyMerged ? REMOVING_MERGED : REMOVING_ATTEMPTS
  return (
    <Dialog title={onlyMerged ? 'Remove merged worktrees?' : 'Remove the other attempts?'} wide>
      <form className="stack" onSubmit={submit}>
        <p role={wasRefused ? 'alert' : undefined}>
          {wasRefused ? 'These were not removed, as something has changed. Look at them again.' : plan}
        </p>
        {list}
        {problem}
        <div className="dialog-actions row">
          <Button onClick={closeDialog}>Cancel</Button>
          <Button type="submit" variant="danger" aria-busy={busy} aria-disabled={!count} data-autofocus data-once>
            {busy ? 'Removing…' : `Remove ${count || ''}`}
          </Button>
        </div>
      </form>
    </Dialog>
  )
}
