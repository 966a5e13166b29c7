import { type FormEvent, type ReactNode, useEffect, useState } from 'react'
import type { AppState } from '../../shared/app-state.ts'
import { isClearable, type RemovalQuestion } from '../../shared/removal.ts'
import { REMOVING_MERGED } from '../../shared/words/merging.ts'
import { obstacleText, RESTORE_WORDS } from '../../shared/words/removal.ts'
import { call, showError } from '../bridge.ts'
import { WorkAtStakeList } from '../panes/EndPanesDialog.tsx'
import { closeDialog, useApp } from '../store.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog, useAttempt, useClosing } from '../ui/Dialog.tsx'
import { Check } from '../ui/Fields.tsx'
import { PathList } from '../workspaces/PathList.tsx'

interface Row extends RemovalQuestion {
  workspaceId: string
  name: string
}

/** The ids of the merged worktrees that Tender made. */
export function mergedIn({ workspaces, changes }: Pick<AppState, 'workspaces' | 'changes'>): string[] {
  const merged = changes.filter(({ merge, problem }) => merge?.state === 'merged' && problem === null)
  return workspaces.filter(({ id, worktree }) => worktree && merged.some((one) => one.id === id)).map(({ id }) => id)
}

async function ask(workspaceIds: string[]): Promise<Row[]> {
  const rows: Row[] = []
  for (const { id: workspaceId, name } of useApp.getState().workspaces.filter(({ id }) => workspaceIds.includes(id)))
    rows.push({ workspaceId, name, ...(await call('workspace.ask-to-remove', { workspaceId, keepFolder: false })) })
  return rows
}

function canGo({ preview, obstacles }: Row): boolean {
  return preview !== null && isClearable(preview) && obstacles.length === 0
}

/** Removes merged worktrees in one step. Each goes as it would by itself: with what was shown, and nothing newer. */
export function RemoveMergedDialog({ workspaceIds }: { workspaceIds: string[] }): ReactNode {
  const { attempt, busy, problem } = useAttempt()
  const closed = useClosing()
  const [rows, setRows] = useState<Row[]>()
  const [deleteBranch, setDeleteBranch] = useState(true)
  const [wasRefused, setWasRefused] = useState(false)
  useEffect(() => void ask(workspaceIds).then(setRows, showError), [workspaceIds])
  const going = rows?.filter(canGo) ?? []

  const remove = async (): Promise<void> => {
    const refused: string[] = []
    for (const { workspaceId, preview, atStake } of going) {
      if (closed.aborted) return
      const shown = { consent: preview?.consent ?? null, agreed: atStake.map(({ id }) => id) }
      const outcome = await call('workspace.remove', { workspaceId, ...shown, deleteBranch, keepFolder: false })
      if (outcome.kind === 'refused') refused.push(workspaceId)
    }
    if (refused.length === 0) return closed.aborted ? undefined : closeDialog()
    setRows(await ask(refused))
    setWasRefused(true)
  }
  const submit = (event: FormEvent): void => {
    event.preventDefault()
    if (going.length > 0) attempt(remove)
  }

  return (
    <Dialog title="Remove merged worktrees?" wide>
      <form className="stack" onSubmit={submit}>
        <p role={wasRefused ? 'alert' : undefined}>
          {wasRefused ? 'These were not removed, as something has changed. Look at them again.' : REMOVING_MERGED}
        </p>
        {!rows && <p className="muted">Looking at what is in them…</p>}
        <ul className="worktree-list">
          {rows?.map((row) => (
            <MergedRow key={row.workspaceId} {...row} />
          ))}
        </ul>
        <Check
          label="Delete their branches too"
          checked={deleteBranch}
          onChange={({ target }) => setDeleteBranch(target.checked)}
        />
        {problem}
        <div className="dialog-actions row">
          <Button onClick={closeDialog}>Cancel</Button>
          <Button
            type="submit"
            variant="danger"
            aria-busy={busy}
            aria-disabled={going.length === 0}
            data-autofocus
            data-once
          >
            {busy ? 'Removing…' : `Remove ${going.length || ''}`}
          </Button>
        </div>
      </form>
    </Dialog>
  )
}

function MergedRow(row: Row): ReactNode {
  const { name, preview, obstacles, atStake } = row
  const goes = canGo(row)
  const stays = `It stays. ${obstacles.map(obstacleText).join(' ') || 'It has work that is not merged.'}`
  return (
    <li>
      <p className="selectable">
        <strong>{preview?.branch ?? name}</strong>{' '}
        <span className="muted">{goes ? `Merged into ${preview?.merge?.base}.` : stays}</span>
      </p>
      {goes && atStake.length > 0 && <WorkAtStakeList atStake={atStake} />}
      {goes && preview && preview.notKept.count > 0 && (
        <PathList title={RESTORE_WORDS.notKept} list={preview.notKept} />
      )}
    </li>
  )
}
