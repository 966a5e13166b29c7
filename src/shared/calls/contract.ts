// The one table of calls, which the window and the socket both use. A call's input is checked on arrival.
import type * as z from 'zod'
import type { AnyCommandId } from '../agent-commands.ts'
import { findingCalls } from '../codex/finding-calls.ts'
import { homeCalls } from '../codex/home-calls.ts'
import type { StatePatch } from '../state-patch.ts'
import type { MakingProgress } from '../workspace.ts'
import { appCalls, desktopCalls } from './app-calls.ts'
import { handOverCalls } from './hand-over-calls.ts'
import { historyCalls } from './history-calls.ts'
import { overviewCalls } from './overview-calls.ts'
import { paneCalls } from './pane-calls.ts'
import { promptCalls } from './prompt-calls.ts'
import { reviewCalls } from './review-calls.ts'
import { taskCalls } from './task-calls.ts'
import { terminalCalls } from './terminal-calls.ts'
import { workspaceCalls } from './workspace-calls.ts'
import { worktreeCalls } from './worktree-calls.ts'

export const CALLS = {
  ...appCalls,
  ...desktopCalls,
  ...workspaceCalls,
  ...worktreeCalls,
  ...paneCalls,
  ...terminalCalls,
  ...overviewCalls,
  ...promptCalls,
  ...reviewCalls,
  ...homeCalls,
  ...findingCalls,
  ...historyCalls,
  ...handOverCalls,
  ...taskCalls,
}

export type CallName = keyof typeof CALLS
export type Input<Name extends CallName> = z.output<(typeof CALLS)[Name]['input']>
export type Output<Name extends CallName> = z.output<(typeof CALLS)[Name]['output']>

/** Electron would wrap a thrown error's message in its own words. */
export type Reply<T> = { value: T } | { error: string }

export interface Events {
  state: StatePatch
  /** Chosen from a native menu. */
  command: AnyCommandId
  /** The user has clicked the notification of this pane, which is now the active one. */
  'notification-clicked': string
  /** Of the making or the merge that has this `requestId`. */
  'worktree-progress': MakingProgress & { requestId: string }
}

/** `window.tender` */
export interface Bridge {
  call<Name extends CallName>(name: Name, input: Input<Name>): Promise<Reply<Output<Name>>>
  on<Name extends keyof Events>(name: Name, listener: (payload: Events[Name]) => void): void
  /** The path of a dropped `File`. */
  pathOf(file: object): string
  /** The text of a pane that the page has no terminal for. It blocks the page, and is answered only for QA. */
  textForQa(paneId: string, lastRows?: number): string | null
}
