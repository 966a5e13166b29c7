import { type AnyCommandId, isAgentCommand } from '../../shared/agent-commands.ts'
import type { AppState } from '../../shared/app-state.ts'
import { activeTab, activeWorkspace } from '../../shared/arrangement.ts'
import type { CommandId } from '../../shared/commands.ts'
import { type Direction, neighbourOf, paneIdsIn, type Side } from '../../shared/layout.ts'
import { FONT_SIZES } from '../../shared/limits.ts'
import { isView, type PaneView } from '../../shared/panes.ts'
import { act, call, showError } from '../bridge.ts'
import { reviewAction } from '../changes/review-commands.ts'
import { copyDiagnostics } from '../help/HelpDialogs.tsx'
import { mergedIn } from '../merging/RemoveMergedDialog.tsx'
import { endPanes } from '../panes/end-panes.ts'
import { openPane, showView } from '../panes/open-pane.ts'
import { inSidebarOrder } from '../sidebar/groups.ts'
import { setSidebar, stepSidebar } from '../sidebar/sidebar-size.ts'
import { activePane, openDialog, paneIn, type PlainDialog, showToast, useApp, usePage } from '../store.ts'
import { attemptsIn } from '../workspaces/AttemptsDialog.tsx'
import { openDefaultAgent, runAgentCommand } from './agent-actions.ts'
import { selectAll } from './select-all.ts'

/** How much of its split a pane gains or loses at one press. */
const GROW_PERCENT = 5

type Action = () => void

export function runCommand(id: AnyCommandId): void {
  if (isAgentCommand(id)) runAgentCommand(id, useApp.getState())
  else actionsIn(useApp.getState())[id]?.()
}

/** What each command does now. One that has nothing to act on is undefined. */
export function actionsIn(state: AppState): Record<CommandId, Action | undefined> {
  const workspace = activeWorkspace(state)
  const tab = activeTab(workspace)
  const pane = activePane(state)
  const conversation = pane?.conversation
  const summary = state.changes.find(({ id }) => id === workspace?.id)
  const merged = mergedIn(state)
  const onPane = (action: (paneId: string) => void): Action | undefined => pane && (() => action(pane.id))
  const dialog =
    (kind: PlainDialog | 'run-command' | 'manual' | 'settings'): Action =>
    () =>
      openDialog({ kind })
  const groups = [...attemptsIn(state.workspaces).keys()]
  const group = groups.find((id) => id === workspace?.worktree?.attemptGroup) ?? groups.at(-1)
  const workspaceDialog = (
    kind: 'new-worktree' | 'remove-workspace' | 'start-task' | 'commit' | 'merge',
  ): Action | undefined => workspace && (() => openDialog({ kind, workspaceId: workspace.id }))
  const focus = (paneId: string | null | undefined): Action | undefined =>
    paneId ? () => act('pane.focus', { paneId }) : undefined
  const focusTo = (side: Side): Action | undefined => focus(tab && neighbourOf(tab.layout, tab.activePaneId, side))
  const stepWorkspace = (step: number): Action | undefined => {
    const next = cycled(inSidebarOrder(state), workspace, step)
    return next && (() => act('workspace.activate', { workspaceId: next.id }))
  }
  const fontSize =
    (size: number): Action =>
    () =>
      act('app.save-settings', {
        ...state.settings,
        fontSize: Math.min(FONT_SIZES.max, Math.max(FONT_SIZES.min, size)),
      })
  const shell =
    (direction?: Direction): Action =>
    () =>
      void openPane({ kind: 'shell' }, direction).catch(showError)
  const inSplit = (action: (paneId: string) => void): Action | undefined =>
    tab?.layout.kind === 'split' ? onPane(action) : undefined
  const grow = (direction: Direction, steps: number): Action | undefined =>
    inSplit((paneId) => act('pane.grow', { paneId, direction, percent: steps * GROW_PERCENT }))
  const review = (id: CommandId): Action | undefined =>
    tab && paneIdsIn(tab.layout).some((paneId) => paneIn(state, paneId)?.spec.kind === 'changes')
      ? reviewAction(workspace?.id, id)
      : undefined

  return {
    'new-shell': shell(),
    'new-default-agent': () => openDefaultAgent(state),
    'new-pane': dialog('new-pane'),
    'new-agent': dialog('new-agent'),
    'run-command': dialog('run-command'),
    'start-task': workspaceDialog('start-task'),
    'open-folder': () => void openFolder(workspace?.path).catch(showError),
    'new-worktree': workspaceDialog('new-worktree'),
    'compare-attempts': group ? () => openDialog({ kind: 'attempts', group }) : undefined,
    commit: summary?.branch ? workspaceDialog('commit') : undefined,
    merge: summary?.merge ? workspaceDialog('merge') : undefined,
    push: summary?.branch ? () => act('worktree.push', { workspaceId: summary.id }) : undefined,
    'remove-merged': merged.length > 0 ? () => openDialog({ kind: 'remove-merged', workspaceIds: merged }) : undefined,
    'remove-workspace': workspaceDialog('remove-workspace'),
    'open-in-editor': workspace && (() => act('workspace.open-in-editor', { workspaceId: workspace.id })),
    'removed-worktrees': dialog('removed-worktrees'),
    settings: dialog('settings'),
    quit: () => act('quit.request', undefined),

    copy: () => act('app.edit', { action: 'copy' }),
    paste: () => act('app.edit', { action: 'paste' }),
    'select-all': () => selectAll(pane?.id),
    find: onPane((paneId) => {
      usePage.setState({ searchedPaneId: paneId })
      document.querySelector<HTMLInputElement>(`[data-pane-id="${paneId}"] .find-bar input`)?.select()
    }),
    clear: onPane((paneId) => act('pane.clear', { paneId })),

    palette: dialog('palette'),
    overview: dialog('overview'),
    history: () => openDialog({ kind: 'history' }),
    changes: workspace && (() => showView(workspace.id, { kind: 'changes' })),
    messages: dialog('messages'),
    'next-attention': focus(nextForAttention(state, pane)?.id),
    'next-region': () => focusNextRegion(pane?.id),
    'next-tab': focus(cycled(workspace?.tabs ?? [], tab, 1)?.activePaneId),
    'previous-tab': focus(cycled(workspace?.tabs ?? [], tab, -1)?.activePaneId),
    'next-workspace': stepWorkspace(1),
    'previous-workspace': stepWorkspace(-1),
    'fold-sidebar': () => setSidebar({ sidebarFolded: !state.settings.sidebarFolded }),
    'sidebar-wider': () => stepSidebar(1),
    'sidebar-narrower': () => stepSidebar(-1),
    'font-larger': fontSize(state.settings.fontSize + 1),
    'font-smaller': fontSize(state.settings.fontSize - 1),
    'font-normal': fontSize(FONT_SIZES.normal),

    'split-right': shell('row'),
    'split-down': shell('column'),
    zoom: inSplit((paneId) => act('pane.zoom', { paneId })),
    wider: grow('row', 1),
    narrower: grow('row', -1),
    taller: grow('column', 1),
    shorter: grow('column', -1),
    'even-out': inSplit((paneId) => act('pane.even-out', { paneId })),
    'focus-left': focusTo('left'),
    'focus-right': focusTo('right'),
    'focus-up': focusTo('up'),
    'focus-down': focusTo('down'),
    rename: onPane((paneId) => openDialog({ kind: 'rename', paneId })),
    restart:
      pane?.phase.kind === 'restoring' || (pane && isView(pane.spec))
        ? undefined
        : onPane((paneId) => endPanes('restart', [paneId])),
    'continue-elsewhere': conversation ? () => openDialog({ kind: 'continue', conversation }) : undefined,
    'send-to-background':
      pane && isRunningCommand(pane) ? () => openDialog({ kind: 'send-to-background', paneId: pane.id }) : undefined,
    'close-pane': onPane((paneId) => endPanes('close', [paneId])),
    'close-tab': tab && (() => endPanes('close', paneIdsIn(tab.layout))),
    'reopen-pane': state.canReopenPane ? () => act('pane.reopen', undefined) : undefined,

    'next-file': review('next-file'),
    'previous-file': review('previous-file'),
    'next-hunk': review('next-hunk'),
    'previous-hunk': review('previous-hunk'),
    comment: review('comment'),
    'send-comments': review('send-comments'),
    'mark-viewed': review('mark-viewed'),
    'wrap-lines': review('wrap-lines'),
    'side-by-side': review('side-by-side'),

    homes: dialog('homes'),

    manual: dialog('manual'),
    shortcuts: () => openDialog({ kind: 'settings', section: 'Keys' }),
    'report-problem': dialog('report-problem'),
    about: dialog('about'),
    leftovers: dialog('leftovers'),
    'copy-diagnostics': () => void copyDiagnostics().then(() => showToast('Diagnostics copied.'), showError),
    'show-log': () => act('app.show-log', undefined),
  }
}

export function isRunningCommand({ spec, phase }: PaneView): boolean {
  return spec.kind === 'command' && phase.kind === 'running'
}

async function openFolder(startAt: string | undefined): Promise<void> {
  const folder = await call('app.choose', { what: 'folder', startAt })
  if (folder) await call('workspace.open', { folder, focus: true })
}

function cycled<T>(items: T[], current: T | undefined, step: number): T | undefined {
  return current === undefined || items.length < 2
    ? undefined
    : items.at((items.indexOf(current) + step) % items.length)
}

/** The next in the sidebar's order that needs the user, or else one that has finished out of view. */
function nextForAttention(state: AppState, current: PaneView | undefined): PaneView | undefined {
  const ids = inSidebarOrder(state).flatMap(({ tabs }) => tabs.flatMap(({ layout }) => paneIdsIn(layout)))
  const at = ids.indexOf(current?.id ?? '')
  const others = [...ids.slice(at + 1), ...ids.slice(0, Math.max(at, 0))].map((id) => paneIn(state, id))
  return others.find((pane) => pane?.agent.state === 'needs-you') ?? others.find((pane) => pane?.unseen)
}

/**
 * Moves the focus on among the terminal, its notice and the sidebar. A terminal keeps Tab for its program, so this is
 * the keyboard's way out of one, and back.
 */
function focusNextRegion(paneId: string | undefined): void {
  const pane = `[data-pane-id="${paneId}"]`
  const regions = [`${pane} .xterm`, `${pane} .notice, ${pane} .pane-ending`, '.sidebar'].flatMap(
    (selector) => document.querySelector(selector) ?? [],
  )
  const next = regions[(regions.findIndex((region) => region.contains(document.activeElement)) + 1) % regions.length]
  next?.querySelector<HTMLElement>('textarea, button')?.focus()
}
