// All that passes between the window and the main process. A call's input is checked against its schema on arrival.
import type * as z from 'zod'
import type { AppState } from '../app-state.ts'
import type { CommandId } from '../commands.ts'
import type { Size } from '../panes.ts'
import { appCalls, type AppResults } from './app-calls.ts'
import { findingCalls } from './finding-calls.ts'
import { homeCalls, type HomeResults } from './home-calls.ts'
import { paneCalls, type PaneResults } from './pane-calls.ts'
import { taskCalls, type TaskResults } from './task-calls.ts'
import { workspaceCalls } from './workspace-calls.ts'

export const CALLS = { ...appCalls, ...workspaceCalls, ...paneCalls, ...homeCalls, ...findingCalls, ...taskCalls }

type Results = AppResults & HomeResults & PaneResults & TaskResults

export type CallName = keyof typeof CALLS
export type Input<Name extends CallName> = z.output<(typeof CALLS)[Name]>
export type Result<Name extends CallName> = Name extends keyof Results ? Results[Name] : void

/** Electron would wrap a thrown error's message in its own words. */
export type Reply<T> = { value: T } | { error: string }

export type Handlers<Names extends CallName = CallName> = {
  [Name in Names]: (input: Input<Name>) => Result<Name> | Promise<Result<Name>>
}

export interface Events {
  state: AppState
  /** Chosen from a native menu. */
  command: CommandId
  /** What a terminal has been shown before, at the size that it had. It ends at `offset`. */
  'pane.replay': { paneId: string; text: string; offset: number; size: Size }
  /** Ends at `offset`. */
  'pane.output': { paneId: string; text: string; offset: number }
}

/** `window.tender` */
export interface Bridge {
  call<Name extends CallName>(name: Name, input: Input<Name>): Promise<Reply<Result<Name>>>
  on<Name extends keyof Events>(name: Name, listener: (payload: Events[Name]) => void): void
  /** The path of a dropped `File`. */
  pathOf(file: object): string
}
