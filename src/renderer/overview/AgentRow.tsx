import { memo, type ReactNode, useEffect, useRef } from 'react'
import type { OverviewRow } from '../../shared/overview.ts'
import { OVERVIEW_WORDS as WORDS } from '../../shared/words/overview.ts'
import { messageLine } from '../../shared/words/panes.ts'
import { LineCounts } from '../changes/ChangesRow.tsx'
import { AgentBadge, isWaiting, PaneLabel } from '../panes/PaneLabel.tsx'
import { StatusAge } from '../panes/StatusAge.tsx'
import { useApp, useChanges } from '../store.ts'
import { leaveFor } from './AgentDetail.tsx'
import { useReply } from './replies.ts'

export function rowIdOf(paneId: string): string {
  return `agent-${paneId}`
}

type Props = OverviewRow & { isSelected: boolean; onSelect(paneId: string): void }

/** Every row has the same height, so that no change of one moves another. */
export const AgentRow = memo(function AgentRow({ pane, isClosed, isSelected, onSelect }: Props): ReactNode {
  const { id, workspaceId, title, topic, name, unseen } = pane
  const workspace = useApp(({ workspaces }) => workspaces.find((one) => one.id === workspaceId)?.name)
  const changes = useChanges(workspaceId)
  const { text, stage } = useReply(id)
  const ref = useRef<HTMLLIElement>(null)
  useEffect(() => {
    if (isSelected) ref.current?.scrollIntoView({ block: 'nearest' })
  }, [isSelected])
  return (
    <li
      ref={ref}
      id={rowIdOf(id)}
      role="option"
      aria-selected={isSelected}
      data-unseen={unseen && !isClosed}
      data-needs-you={isWaiting(pane) && !isClosed}
      onClick={() => onSelect(id)}
      onDoubleClick={() => leaveFor({ pane, isClosed }, 'pane')}
    >
      <div className="overview-name row">
        <PaneLabel pane={pane} />
        {unseen && !isClosed && <span className="dot" data-tone="info" role="img" aria-label="Unread" />}
        {!isClosed && <AgentBadge panes={[pane]} withText />}
      </div>
      <div className="row muted">
        <span className="grow truncate">
          {[workspace, topic && (name === null ? title : topic)].filter(Boolean).join(' · ')}
        </span>
        {changes && !changes.problem && changes.files > 0 && <LineCounts {...changes} />}
        {!isClosed && <StatusAge pane={pane} />}
      </div>
      <div className="row muted">
        <span className="grow truncate">{isClosed ? WORDS.closed : messageLine(pane)}</span>
        {text !== '' && (
          <span className="overview-draft toned" data-tone={stage === 'failed' ? 'error' : 'info'}>
            {stage === 'failed' ? 'Not sent' : stage === 'sending' ? 'Sending…' : 'Draft'}
          </span>
        )}
      </div>
    </li>
  )
})
