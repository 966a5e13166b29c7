import { FileDiff, type LucideIcon, Play, ScrollText, SquareTerminal } from 'lucide-react'
import type { ReactNode } from 'react'
import type { AgentState } from '../../shared/agent-status.ts'
import { headingOf, type PaneView, stateOf } from '../../shared/panes.ts'
import { AGENT_STATES, fullName } from '../../shared/words/panes.ts'
import { Badge } from '../ui/Badge.tsx'
import { AgentIcon } from './AgentIcon.tsx'

const KIND_ICONS: Partial<Record<PaneView['spec']['kind'], LucideIcon>> = {
  shell: SquareTerminal,
  changes: FileDiff,
  'task-log': ScrollText,
}

const MOST_PRESSING_FIRST: AgentState[] = ['needs-you', 'failed', 'working', 'done']

export function PaneLabel({ pane }: { pane: PaneView }): ReactNode {
  const { spec, title, agentId, icon, banners } = pane
  const Icon = KIND_ICONS[spec.kind] ?? Play
  const heading = headingOf(pane)
  const tag = banners.map((banner) => banner.kind === 'agent' && banner.tag).find(Boolean)
  return (
    <>
      {agentId === null ? <Icon size={14} className="muted" /> : <AgentIcon path={icon} />}
      {heading !== title && <span className="for-readers">{title}: </span>}
      <span className="truncate" title={fullName(pane)}>
        {heading}
      </span>
      {tag && <span className="tag">{tag}</span>}
    </>
  )
}

export function isWaiting({ agent }: PaneView): boolean {
  return agent.state === 'needs-you'
}

function waitsToStart({ phase }: PaneView): boolean {
  return phase.kind === 'waiting-for-folder' || (phase.kind === 'agent' && phase.badge === 'waiting')
}

/** The most pressing state among some panes. */
export function AgentBadge({ panes, withText }: { panes: PaneView[]; withText?: boolean }): ReactNode {
  const state = MOST_PRESSING_FIRST.find((candidate) => panes.some((pane) => stateOf(pane) === candidate))
  if (!state && !panes.some(waitsToStart)) return null
  const text = state ? AGENT_STATES[state] : 'Waiting'
  return <Badge state={state ?? 'waiting'} text={text} withText={withText} data-agent-state={state} title={text} />
}
