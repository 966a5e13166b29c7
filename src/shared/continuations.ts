import type { PromptWait } from './prompts.ts'

/** A turn that Tender is to take up again for the user: one that a quit has cut short, or one that met a usage limit. */
export interface Continuation {
  paneId: string
  cause: 'cut' | 'limit'
  step:
    /** `at` is the time of the reset. */
    | { kind: 'reset'; at: number }
    /** `wait` is null while the prompt is being typed. */
    | { kind: 'sending'; wait: PromptWait | null }
    /** It stays until it is dismissed, or the pane begins a turn. */
    | { kind: 'failed'; problem: string }
}

/** How a conversation stands at a usage limit. */
export interface LimitMet {
  /** Null if the agent has not said. */
  resetsAt: number | null
  /** The agent keeps trying, and so needs no telling. */
  isRetrying: boolean
}
