import { type FormEvent, type ReactNode, useEffect, useState } from 'react'
import { paneIdsIn } from '../../shared/layout.ts'
import type { Obstacle, RemovalQuestion } from '../../shared/removal.ts'
import { hasEnded } from '../../shared/tasks.ts'
import {
  AT_STAKE,
  FOLDER_FATE,
  mergeText,
  obstacleText,
  RESTORE_WORDS,
  stoppingText,
  workText,
} from '../../shared/words/removal.ts'
import { call, showError } from '../bridge.ts'
import { WorkAtStakeList } from '../panes/EndPanesDialog.tsx'
import { LeftoverList } from '../processes/Leftovers.tsx'
import { closeDialog, useApp } from '../store.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog, useAttempt, useClosing } from '../ui/Dialog.tsx'
import { Check } from '../ui/Fields.tsx'
import { PathList } from './PathList.tsx'
import './worktrees.css'

/** Shows what a removal would end and delete. The user agrees to exactly the lists that are on the screen. */
export function RemoveWorkspaceDialog({ workspaceId }: { workspaceId: string }): ReactNode {
  const { workspaces, tasks } = useApp()
  const { attempt, busy, problem } = useAttempt()
  const closed = useClosing()
  const [asked, setAsked] = useState<RemovalQuestion & { keepFolder: boolean }>()
  const [agreedTo, setAgreedTo] = useState<string | null>(null)
  const [deleteBranch, setDeleteBranch] = useState(false)
  const [keepFolder, setKeepFolder] = useState(false)
  useEffect(() => {
    let isWanted = true
    call('workspace.ask-to-remove', { workspaceId, keepFolder }).then(
      (question) => isWanted && setAsked({ ...question, keepFolder }),
      showError,
    )
    return () => void (isWanted = false)
  }, [workspaceId, keepFolder])
  const workspace = workspaces.find(({ id }) => id === workspaceId)
  if (!workspace) return null

  const question = asked?.keepFolder === keepFolder ? asked : undefined
  const preview = question?.preview ?? null
  const work = preview && workText(preview)
  const remove = async (): Promise<void> => {
    if (!question) return
    // What was never shown, because something else stood in the way, is shown first.
    const isUnseen = workspace.worktree !== null && !keepFolder && !preview && question.obstacles.length > 0
    if (isUnseen)
      return setAsked({ ...(await call('workspace.ask-to-remove', { workspaceId, keepFolder })), keepFolder })
    const consent = work ? (agreedTo === preview.consent ? agreedTo : null) : (preview?.consent ?? null)
    const agreed = question.atStake.map(({ id }) => id)
    const outcome = await call('workspace.remove', { workspaceId, consent, agreed, deleteBranch, keepFolder })
    if (outcome.kind === 'removed') return closed.aborted ? undefined : closeDialog()
    if (closed.aborted) return showError(outcome.reasons.map(obstacleText).join(' '))
    const newer = outcome.reasons.find((reason) => reason.kind === 'changes')?.preview
    const isSameChoice = newer?.branch === preview?.branch && newer?.merge?.isMerged === preview?.merge?.isMerged
    if (newer && !isSameChoice) setDeleteBranch(false)
    const atStake = outcome.reasons.find((reason) => reason.kind === 'at-stake')?.atStake ?? question.atStake
    setAsked({ ...question, atStake, preview: newer ?? preview, obstacles: outcome.reasons })
  }
  const submit = (event: FormEvent): void => {
    event.preventDefault()
    attempt(remove)
  }

  const { name, path, worktree, tabs } = workspace
  // A worktree is named for its branch, which an agent may have renamed or left.
  const title = name === worktree?.branch ? (preview?.branch ?? name) : name
  const deletes = worktree !== null && !keepFolder
  const isGone = question && !preview && question.obstacles.length === 0
  const living = tasks.filter((task) => task.workspaceId === workspaceId && !hasEnded(task))
  const stopping = stoppingText(tabs.flatMap(({ layout }) => paneIdsIn(layout)).length, living.length)
  return (
    <Dialog title={`Remove ${title}?`}>
      <form className="stack" onSubmit={submit}>
        <code className="removal-folder selectable">{path}</code>
        <p className="selectable">
          {FOLDER_FATE[deletes ? (isGone ? 'gone' : 'deleted') : 'kept']} {stopping}
        </p>
        {!question && <p className="muted">Looking at what is in it…</p>}
        {question && question.atStake.length > 0 && <WorkAtStakeList atStake={question.atStake} />}
        {work && <PathList title={`The worktree has ${work}.`} list={preview.work} />}
        {preview && preview.ignored.count > 0 && <PathList title={RESTORE_WORDS.ignored} list={preview.ignored} />}
        {preview && preview.notKept.count > 0 && <PathList title={RESTORE_WORDS.notKept} list={preview.notKept} />}
        <Obstacles obstacles={question?.obstacles ?? []} />
        {work && (
          <Check
            label="Discard uncommitted work"
            checked={agreedTo === preview.consent}
            onChange={({ target }) => setAgreedTo(target.checked ? preview.consent : null)}
          />
        )}
        {preview?.branch && (
          <Check
            label="Delete the branch too."
            hint={preview.merge ? mergeText(preview.branch, preview.merge) : preview.branch}
            checked={deleteBranch}
            onChange={({ target }) => setDeleteBranch(target.checked)}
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
          <Button
            type="submit"
            variant={deletes ? 'danger' : 'primary'}
            aria-busy={busy}
            aria-disabled={!question}
            data-autofocus
            data-once
          >
            {busy ? 'Removing…' : 'Remove'}
          </Button>
        </div>
      </form>
    </Dialog>
  )
}

/** Leaves out the lists that the dialog shows by themselves. */
function shortText(obstacle: Obstacle): string {
  if (obstacle.kind === 'at-stake') return `${AT_STAKE.newer} Look at the list above, and press Remove again to end it.`
  if (obstacle.kind === 'changes' && !obstacle.isNewer) return 'Commit its work, or agree to discard it.'
  return obstacleText(obstacle)
}

/** Leftovers are shown as they are now, so that one which the user stops here goes away. */
function Obstacles({ obstacles }: { obstacles: Obstacle[] }): ReactNode {
  const childIds = obstacles.flatMap((obstacle) => (obstacle.kind === 'leftover' ? obstacle.leftover.childId : []))
  const leftovers = useApp((state) => state.leftovers).filter(({ childId }) => childIds.includes(childId))
  const others = obstacles.filter(({ kind }) => kind !== 'leftover')
  if (leftovers.length + others.length === 0) return null
  return (
    <div className="obstacles stack" role="alert" data-tone="warning">
      <h3>It cannot be removed yet</h3>
      {others.map((obstacle, index) => (
        <p key={index} className="selectable">
          {shortText(obstacle)}
        </p>
      ))}
      {leftovers.length > 0 && <LeftoverList leftovers={leftovers} />}
    </div>
  )
}
