import type { ReactNode } from 'react'
import { changesText } from '../../shared/words/changes.ts'
import { stateLabel, stateText } from '../../shared/words/merging.ts'
import type { Workspace } from '../../shared/workspace.ts'
import { StateLabel } from '../merging/StateLabel.tsx'
import { showView } from '../panes/open-pane.ts'
import { useChanges } from '../store.ts'
import './changes.css'

/** A workspace's branch and the size of its changes, which opens them. */
export function ChangesRow({ workspace: { id, name } }: { workspace: Workspace }): ReactNode {
  const summary = useChanges(id)
  if (!summary) return null
  const { branch, files, problem, merge } = summary
  const isMerged = merge?.state === 'merged'
  const hasState = !problem && merge !== null && stateLabel(merge) !== ''
  // The row above has the branch's name already, and a state says more than these words.
  const plain = hasState ? null : files > 0 ? 'Changes' : 'No changes'
  const label = problem ? 'Changes' : branch === name ? plain : (branch ?? 'Detached')
  return (
    <button
      type="button"
      className="sidebar-row changes-row row muted"
      data-testid="changes"
      title={problem ?? [changesText(summary), merge && stateText(merge, summary.base)].filter(Boolean).join('\n')}
      onClick={() => showView(id, { kind: 'changes' })}
    >
      {label !== null && <span className="truncate">{label}</span>}
      {hasState && <StateLabel merge={merge} />}
      <span className="grow" />
      {problem ? 'not checked' : files > 0 && !isMerged && <LineCounts {...summary} />}
    </button>
  )
}

export function LineCounts({ added, removed }: { added: number; removed: number }): ReactNode {
  return (
    <span className="line-counts">
      <span className="toned" data-tone="good">
        +{added}
      </span>{' '}
      <span className="toned" data-tone="error">
        −{removed}
      </span>
    </span>
  )
}
