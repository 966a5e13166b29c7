// Continuing a conversation elsewhere: on another account of its agent, or in another agent.
import type { LimitMet } from './continuations.ts'
import type { AgentSpec } from './panes.ts'

/** Somewhere that a conversation can be continued. */
export interface Destination {
  label: string
  spec: AgentSpec
  /** `turns` reach the model as its own earlier turns. A `transcript` is a file that it is told to read. */
  carries: 'turns' | 'transcript'
  /** Not all of the conversation would fit a model's context. Null if that was not measured. */
  isShortened: boolean | null
  /** It is the conversation's own agent and account, and so shares its usage limit. */
  isSameAccount: boolean
}

export interface HandOverPlan {
  title: string | null
  /** The conversation's own folder, if that has gone. The new one then starts in the workspace that is in view. */
  lostFolder: string | null
  /** Set if its last turn failed at a usage limit, or its agent waits at one. */
  limit: LimitMet | null
  /** Its agent waits at that limit, and is told to stop waiting. */
  endsWait: boolean
  destinations: Destination[]
}

export interface HandOverOutcome {
  paneId: string
  /** Says what was carried, and what was not. */
  note: string
  /** Some of it did not fit a model's context. */
  isShortened: boolean
}
