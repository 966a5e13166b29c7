import { create } from 'zustand'
import type { AppState } from '../shared/app-state.ts'
import { activeTab, activeWorkspace } from '../shared/arrangement.ts'
import type { ChangeSummary } from '../shared/changes.ts'
import type { CheckView } from '../shared/codex/homes.ts'
import type { ConversationRef } from '../shared/conversations.ts'
import type { Direction } from '../shared/layout.ts'
import type { AgentSpec, PaneView, WorkAtStake } from '../shared/panes.ts'
import type { TaskView } from '../shared/tasks.ts'

const TOAST_MS = { info: 3000, error: 8000 }

/** The dialogs that take no arguments. */
export type PlainDialog =
  | 'palette'
  | 'overview'
  | 'new-pane'
  | 'new-agent'
  | 'messages'
  | 'homes'
  | 'leftovers'
  | 'removed-worktrees'
  | 'about'
  | 'report-problem'

export type OpenDialog =
  | { kind: PlainDialog }
  | { kind: 'history'; agent?: string; folders?: string[] }
  | { kind: 'settings'; section?: 'Keys' }
  | { kind: 'manual'; page?: string }
  | { kind: 'end-panes'; how: 'close' | 'restart'; paneIds: string[]; atStake: WorkAtStake[] }
  | { kind: 'continue'; conversation: ConversationRef; to?: AgentSpec }
  | { kind: 'run-command'; split?: Direction }
  | { kind: 'rename' | 'send-to-background'; paneId: string }
  | { kind: 'new-worktree' | 'remove-workspace' | 'start-task'; workspaceId: string }
  | { kind: 'commit' | 'merge'; workspaceId: string }
  | { kind: 'remove-merged' | 'remove-attempts'; workspaceIds: string[]; wasRefused?: boolean }
  | { kind: 'attempts'; group: string }
  | { kind: 'keep-attempt'; workspaceId: string; otherIds: string[] }
  | { kind: 'task'; workspaceId: string; name: string }

/** What only this page knows, and a reload may forget. */
interface PageState {
  dialog: OpenDialog | null
  searchedPaneId: string | null
  toast: { text: string; tone: 'info' | 'error' } | null
}

/** Nothing is rendered before the first state has arrived. */
export const useApp = create<AppState>()(() => ({}) as AppState)

export const usePage = create<PageState>()(() => ({ dialog: null, searchedPaneId: null, toast: null }))

export function openDialog(dialog: OpenDialog): void {
  usePage.setState({ dialog })
}

export function closeDialog(): void {
  usePage.setState({ dialog: null })
}

let toastTimer: number | undefined

export function showToast(text: string, tone: 'info' | 'error' = 'info'): void {
  usePage.setState({ toast: { text, tone } })
  clearTimeout(toastTimer)
  toastTimer = window.setTimeout(() => usePage.setState({ toast: null }), TOAST_MS[tone])
}

export function paneIn(state: AppState, paneId: string | undefined): PaneView | undefined {
  return state.panes.find(({ id }) => id === paneId)
}

export function useCheck(key: string | undefined): CheckView | undefined {
  return useApp(({ checks }) => checks.find((check) => check.key === key))
}

export function useTask(workspaceId: string, name: string): TaskView | undefined {
  return useApp(({ tasks }) => tasks.find((task) => task.workspaceId === workspaceId && task.name === name))
}

export function useChanges(workspaceId: string): ChangeSummary | undefined {
  return useApp(({ changes }) => changes.find(({ id }) => id === workspaceId))
}

export function activePane(state: AppState): PaneView | undefined {
  return paneIn(state, activeTab(activeWorkspace(state))?.activePaneId)
}
