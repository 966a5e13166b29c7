import type { Card, PaneView } from '../../shared/panes.ts'
import type { PaneParts } from './pane-parts.ts'

/** What the window is told of a pane. An agent that was typed into its shell gives it a name and an icon. */
export function viewOf(pane: PaneParts, card: Card | null): PaneView {
  const { id, state, program, watchers, status, unseen } = pane
  const { spec, name } = pane.saved
  const guest = watchers.find((watcher) => watcher.guest)?.guest
  const ownTitle = program.title(status.terminalTitle)
  return {
    id,
    workspaceId: pane.workspace.id,
    spec,
    name,
    title: name ?? (spec.kind === 'shell' && guest ? guest.label : ownTitle),
    agentId: program.agentId ?? guest?.agentId ?? null,
    icon: (guest ?? program).icon ?? null,
    topic: (guest ?? program).topic ?? null,
    conversation: (guest ?? program).conversation ?? null,
    lastMessage: status.current.message ?? status.lastAnswer,
    phase: card ?? { kind: state === 'ended' || state === 'closed' ? 'ending' : state },
    agent: status.current,
    since: status.since,
    unseen,
    banners: watchers.flatMap((watcher) => watcher.banners ?? []),
  }
}
