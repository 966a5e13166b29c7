import { type FormEvent, type ReactNode, useState } from 'react'
import type { Obstacle } from '../../shared/removal.ts'
import { hasEnded } from '../../shared/tasks.ts'
import { paneIdsIn } from '../../shared/layout.ts'
import { FOLDER_FATE, obstacleText, stoppingText } from '../../shared/words/removal.ts'
import { call } from '../bridge.ts'
import { LeftoverList } from '../processes/Leftovers.tsx'
import { closeDialog, useApp, usePage } from '../store.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog, useAttempt } from '../ui/Dialog.tsx'
import { Check } from '../ui/Fields.tsx'
import './removal.css'

/** Asks before a workspace is removed. Agreeing to lose work is offered only once a refusal has shown which work. */
export function RemoveWorkspaceDialog({ workspaceId }: { workspaceId: string }): ReactNode {
  const { workspaces, tasks } = useApp()
  const { attempt, busy, problem } = useAttempt()
  const [obstacles, setObstacles] = useState<Obstacle[]>([])
  const [discardChanges, setDiscardChanges] = useState(false)
  const [keepFolder, setKeepFolder] = useState(false)
  const workspace = workspaces.find(({ id }) => id === workspaceId)
  if (!workspace) return null

  const remove = async (): Promise<void> => {
    const { dialog } = usePage.getState()
    const outcome = await call('workspace.remove', { workspaceId, discardChanges, keepFolder })
    if (outcome.kind === 'refused') setObstacles(outcome.reasons)
    // A removal can take a while, and the user may have gone on to another dialog.
    else if (usePage.getState().dialog === dialog) closeDialog()
  }
  const submit = (event: FormEvent): void => {
    event.preventDefault()
    attempt(remove)
  }

  const { name, path, worktree, tabs } = workspace
  const deletes = worktree !== null && !keepFolder
  const living = tasks.filter((task) => task.workspaceId === workspaceId && !hasEnded(task))
  const stopping = stoppingText(tabs.flatMap(({ layout }) => paneIdsIn(layout)).length, living.length)
  const shown = obstacles.filter(({ kind }) => deletes || kind !== 'changes')
  return (
    <Dialog title={`Remove ${name}?`}>
      <form className="stack" onSubmit={submit}>
        <code className="removal-folder selectable">{path}</code>
        <p className="selectable">
          {deletes ? FOLDER_FATE.deleted(worktree.branch) : FOLDER_FATE.kept} {stopping}
        </p>
        <Obstacles obstacles={shown} />
        {deletes && (discardChanges || shown.some(({ kind }) => kind === 'changes')) && (
          <Check
            label="Discard uncommitted work"
            hint="(this cannot be undone)"
            checked={discardChanges}
            onChange={({ target }) => setDiscardChanges(target.checked)}
          />
        )}
        {worktree && (
          <Check
            label="Keep the folder"
            checked={keepFolder}
            onChange={({ target }) => setKeepFolder(target.checked)}
          />
        )}
        {problem}
        <div className="dialog-actions row">
          <Button onClick={closeDialog}>{busy ? 'Close' : 'Cancel'}</Button>
          <Button type="submit" look={deletes ? 'danger' : 'primary'} aria-busy={busy} data-autofocus>
            {busy ? 'Removing…' : 'Remove'}
          </Button>
        </div>
      </form>
    </Dialog>
  )
}

/** Leftovers are shown as they are now, so that one which the user stops here goes away. */
function Obstacles({ obstacles }: { obstacles: Obstacle[] }): ReactNode {
  const childIds = obstacles.flatMap((obstacle) => (obstacle.kind === 'leftover' ? obstacle.leftover.childId : []))
  const leftovers = useApp((state) => state.leftovers).filter(({ childId }) => childIds.includes(childId))
  const others = obstacles.filter(({ kind }) => kind !== 'leftover')
  if (leftovers.length + others.length === 0) return null
  return (
    <div className="obstacles stack" role="alert" data-tone="warning">
      <h3>The workspace was not removed</h3>
      {others.map((obstacle, index) => (
        <div key={index} className="selectable">
          <p>{obstacleText(obstacle)}</p>
          {obstacle.kind === 'changes' && (
            <pre className="muted">
              {[...obstacle.files, ...(obstacle.fileCount > obstacle.files.length ? ['…'] : [])].join('\n')}
            </pre>
          )}
        </div>
      ))}
      {leftovers.length > 0 && <LeftoverList leftovers={leftovers} />}
    </div>
  )
}
