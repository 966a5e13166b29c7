import { type FormEvent, type ReactNode, useEffect, useState } from 'react'
import { messageOf } from '../../shared/errors.ts'
import type { MergeOutcome, MergePreview } from '../../shared/merging.ts'
import { pathList } from '../../shared/removal.ts'
import { counted } from '../../shared/words/figures.ts'
import { mergePlanText, outcomeText, REMOVING_ATTEMPTS } from '../../shared/words/merging.ts'
import { act, call, showError } from '../bridge.ts'
import { WorkAtStakeList } from '../panes/EndPanesDialog.tsx'
import { closeDialog, openDialog, showToast, useApp, useChanges } from '../store.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog, useAttempt, useClosing } from '../ui/Dialog.tsx'
import { Check, Lines } from '../ui/Fields.tsx'
import { MakingProgress } from '../workspaces/MakingProgress.tsx'
import { PathList } from '../workspaces/PathList.tsx'
import { MergeRefusal } from './MergeRefusal.tsx'
import { type Removals, useRemovals } from './use-removals.tsx'

/** By workspace, so that a message is still there after the user has gone to mend what a hook refused. */
const typedMessages = new Map<string, string>()

/** Shows what would be committed, and where it would be merged. The user agrees to exactly that. */
export function MergeDialog({ kind, workspaceId }: { kind: 'commit' | 'merge'; workspaceId: string }): ReactNode {
  return <MergeForm key={`${kind} ${workspaceId}`} workspaceId={workspaceId} merges={kind === 'merge'} />
}

/** Merges one attempt, and only then removes the others. Any that has changed since it was shown is asked about again. */
export function KeepAttemptDialog({ workspaceId, otherIds }: { workspaceId: string; otherIds: string[] }): ReactNode {
  return <MergeForm workspaceId={workspaceId} merges others={useRemovals(otherIds, false)} />
}

function MergeForm({
  workspaceId,
  merges,
  others,
}: {
  workspaceId: string
  merges: boolean
  others?: Removals
}): ReactNode {
  const workspace = useApp(({ workspaces }) => workspaces.find(({ id }) => id === workspaceId))
  const known = useChanges(workspaceId)?.merge
  const { attempt, busy, problem } = useAttempt()
  const closed = useClosing()
  const [preview, setPreview] = useState<MergePreview>()
  const [obstacle, setObstacle] = useState<string>()
  const [typed, setTyped] = useState(typedMessages.get(workspaceId))
  const [squash, setSquash] = useState(false)
  const [requestId, setRequestId] = useState('')
  const [outcome, setOutcome] = useState<MergeOutcome>()
  useEffect(() => {
    call('worktree.ask-to-merge', { workspaceId, merges }).then(setPreview, (error: unknown) =>
      setObstacle(messageOf(error)),
    )
  }, [workspaceId, merges])
  if (!workspace) return null

  const message = typed ?? preview?.message ?? ''
  const isDirty = preview !== undefined && preview.uncommitted.count > 0
  const hasWork = isDirty || Boolean(preview?.base?.commits)
  const isReady = hasWork && (!others || others.count !== undefined)
  const start = async ({ consent, atStake }: MergePreview): Promise<void> => {
    const id = crypto.randomUUID()
    setRequestId(id)
    setOutcome(undefined)
    closed.addEventListener('abort', () => act('worktree.cancel', { requestId: id }))
    const how = merges ? (squash ? 'squash' : 'merge') : 'commit'
    const request = { workspaceId, consent, agreed: atStake.map((work) => work.id), requestId: id }
    const ended = await call('worktree.merge', { ...request, how, message: isDirty || squash ? message : '' }).catch(
      async (error: unknown) => {
        if (closed.aborted) return showError(error)
        // A hook may have changed the files as it refused them.
        await call('worktree.ask-to-merge', { workspaceId, merges }).then(setPreview, () => {})
        throw error
      },
    )
    if (!ended) return
    if (ended.kind === 'done') typedMessages.delete(workspaceId)
    if (closed.aborted) return showToast(outcomeText(ended))
    if (ended.kind !== 'done') setPreview(await call('worktree.ask-to-merge', { workspaceId, merges }))
    setOutcome(ended)
    const refused = ended.kind === 'done' && others ? await others.remove() : []
    if (refused.length === 0) return
    if (closed.aborted) return showError(`${counted(refused.length, 'attempt')} changed meanwhile, and stayed.`)
    showToast(outcomeText(ended))
    openDialog({ kind: 'remove-attempts', workspaceIds: refused, wasRefused: true })
  }
  const submit = (event: FormEvent): void => {
    event.preventDefault()
    if (preview && isReady) attempt(() => start(preview))
  }

  const verb = merges ? 'Merge' : 'Commit'
  const title = `${verb} ${preview?.branch ?? workspace.name}${preview?.base ? ` into ${preview.base.branch}` : ''}`
  const progress = <MakingProgress requestId={requestId} isOver={!busy || outcome !== undefined} />
  if (outcome?.kind === 'done') {
    const pushed = outcome.base ?? outcome.branch
    return (
      <Dialog title={title} wide>
        {progress}
        <p role="status" className="selectable">
          {outcomeText(outcome)} {others && busy && 'Removing the other attempts…'}
        </p>
        {problem}
        <div className="dialog-actions row">
          <Button data-once onClick={() => (closeDialog(), act('worktree.push', { workspaceId, branch: pushed }))}>
            Push {pushed}
          </Button>
          {merges && workspace.worktree && (
            <Button onClick={() => openDialog({ kind: 'remove-workspace', workspaceId })}>Remove Worktree…</Button>
          )}
          <Button variant="primary" autoFocus onClick={closeDialog}>
            Done
          </Button>
        </div>
      </Dialog>
    )
  }
  // A conflict that the sidebar knows of is shown at once, before a message has been typed for nothing.
  const isForeseen =
    requestId === '' && preview?.base && known?.state === 'conflicts' && known.target === preview.base.branch
  const refusal: MergeOutcome | undefined = isForeseen
    ? { kind: 'conflicts', branch: preview.branch, base: known.target ?? '', files: pathList(known.conflicts) }
    : outcome
  return (
    <Dialog title={title} wide>
      <form className="stack" onSubmit={submit}>
        <p className="selectable" role={obstacle && 'alert'}>
          {obstacle ?? (preview ? mergePlanText(preview) : 'Looking at what is in it…')}
        </p>
        {isDirty && (
          <PathList title={`${counted(preview.uncommitted.count, 'file')} to commit:`} list={preview.uncommitted} />
        )}
        {(isDirty || squash) && (
          <Lines
            label="Commit message"
            rows={3}
            required={isDirty}
            maxLength={100_000}
            autoFocus={isDirty}
            value={message}
            onChange={({ target }) => (setTyped(target.value), typedMessages.set(workspaceId, target.value))}
          />
        )}
        {merges && hasWork && (
          <Check label="Squash into one commit" checked={squash} onChange={({ target }) => setSquash(target.checked)} />
        )}
        {hasWork && preview && preview.atStake.length > 0 && (
          <div className="obstacles stack" data-tone="warning">
            <p>Work is under way, so the files may be half done. Nothing is stopped.</p>
            <WorkAtStakeList atStake={preview.atStake} label="What is under way" />
          </div>
        )}
        {others && (
          <>
            <h3>Once it is merged</h3>
            <p>{REMOVING_ATTEMPTS}</p>
            {others.list}
          </>
        )}
        {progress}
        {refusal && <MergeRefusal workspaceId={workspaceId} outcome={refusal} />}
        {problem}
        <div className="dialog-actions row">
          <Button onClick={closeDialog}>Cancel</Button>
          <Button type="submit" variant="primary" aria-busy={busy} aria-disabled={!isReady} data-once>
            {verb}
            {hasWork && preview?.atStake.length ? ' anyway' : ''}
            {others?.count ? ` and remove ${others.count}` : ''}
          </Button>
        </div>
      </form>
    </Dialog>
  )
}
