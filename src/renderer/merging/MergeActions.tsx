import type { ReactNode } from 'react'
import { act } from '../bridge.ts'
import { openDialog, useChanges } from '../store.ts'
import { Button } from '../ui/Button.tsx'

/** What can be done with a workspace's changes, for the header of their view. */
export function MergeActions({ workspaceId }: { workspaceId: string }): ReactNode {
  const summary = useChanges(workspaceId)
  if (!summary?.branch) return null
  const state = summary.merge?.state
  if (state === 'merged')
    return <Button onClick={() => openDialog({ kind: 'remove-workspace', workspaceId })}>Remove…</Button>
  return (
    <span className="row">
      {summary.files > 0 && <Button onClick={() => openDialog({ kind: 'commit', workspaceId })}>Commit…</Button>}
      {state && state !== 'empty' && <Button onClick={() => openDialog({ kind: 'merge', workspaceId })}>Merge…</Button>}
      <Button onClick={({ detail }) => detail < 2 && act('worktree.push', { workspaceId })}>Push</Button>
    </span>
  )
}
