import type { ReactNode } from 'react'
import { call } from '../bridge.ts'
import { FormDialog } from '../ui/Dialog.tsx'
import { Field } from '../ui/Fields.tsx'

export function NewWorktreeDialog({ workspaceId }: { workspaceId: string }): ReactNode {
  return (
    <FormDialog
      title="New worktree"
      submit="Create"
      onSubmit={(field) => call('workspace.make-worktree', { workspaceId, branch: field('branch') })}
    >
      <Field
        label="New branch"
        name="branch"
        required
        placeholder="fix-login"
        hint="It starts at this workspace's last commit, in a folder of its own beside the repository."
      />
    </FormDialog>
  )
}
