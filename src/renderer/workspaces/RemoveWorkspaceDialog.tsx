import type { ReactNode } from 'react'
import { obstacleText } from '../../shared/words/removal.ts'
import { call } from '../bridge.ts'
import { Check, FormDialog } from '../ui/Dialog.tsx'

export function RemoveWorkspaceDialog({ workspaceId }: { workspaceId: string }): ReactNode {
  const remove = async (field: (name: string) => string): Promise<void> => {
    const outcome = await call('workspace.remove', { workspaceId, discardChanges: field('discard') !== '' })
    if (outcome.kind === 'refused') throw new Error(outcome.reasons.map(obstacleText).join(' '))
  }
  return (
    <FormDialog title="Remove workspace" submit="Remove" onSubmit={remove}>
      <p>Its panes and tasks are stopped. The folder is deleted only if it is a worktree that Tender made.</p>
      <Check name="discard" label="Discard uncommitted work" />
    </FormDialog>
  )
}
