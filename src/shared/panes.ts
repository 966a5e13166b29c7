import * as z from 'zod'
import type { AgentStatus } from './agent-status.ts'
import type { FindingName } from './homes.ts'
import type { IndexStatus } from './index-status.ts'
import type { Exit } from './processes.ts'
import { profileSchema } from './settings.ts'
import type { Failure } from './start-failures.ts'

/** A timer cannot be set further ahead than 24 days. */
export const TIME_LIMIT_MAX_SECONDS = 24 * 86_400

/** What a pane runs. */
export const paneSpecSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('shell') }),
  z.object({
    kind: z.literal('codex'),
    homeId: z.string().max(100),
    start: z.enum(['new', 'pick', 'login']),
    /** The arguments that resume a conversation which Codex's picker hides. */
    resume: profileSchema.shape.command.optional(),
  }),
  z.object({ kind: z.literal('agent'), name: profileSchema.shape.name, command: profileSchema.shape.command }),
  z.object({
    kind: z.literal('command'),
    command: profileSchema.shape.command,
    timeLimitSeconds: z.number().positive().max(TIME_LIMIT_MAX_SECONDS).nullable(),
  }),
])

export type PaneSpec = z.infer<typeof paneSpecSchema>

export const sizeSchema = z.object({ cols: z.int().min(1).max(10_000), rows: z.int().min(1).max(10_000) })

export type Size = z.infer<typeof sizeSchema>

export type PanePhase =
  | { kind: 'starting' }
  /** At the start gate. `refusal` says why its conversation cannot go on before the index is back. */
  | { kind: 'waiting'; index: IndexStatus; resumes: boolean; refusal: string | null }
  /** Its conversation is still in a stand-by. */
  | { kind: 'handing-back'; waitsFor: string | null }
  | { kind: 'running' }
  | { kind: 'exited'; exit: Exit; timedOut: boolean }
  /** A restored command, which is not run again unasked. */
  | { kind: 'dormant' }
  /** Codex has ended at its start, and the cause is being looked for. */
  | { kind: 'checking-home' }
  /** A failed start of Codex, and the finding of its home that explains it. */
  | { kind: 'failed'; failure: Failure; retryAt: number | null; finding: FindingName | null }
  | { kind: 'home-removed'; homeId: string }
  | { kind: 'not-started'; cause: string }

/** What the main process made of words that a pane printed. */
export type DiagnosisView =
  /** A listed home has a `homeId`. `offer` is set for one that Tender was not asked to look after. */
  | { kind: 'index'; index: IndexStatus; homeId: string | null; offer: 'none' | 'supervise' | 'add-home' }
  | { kind: 'failure'; failure: Failure }
  | { kind: 'rebuilt'; backup: string }

export interface PaneView {
  id: string
  workspaceId: string
  spec: PaneSpec
  /** Given by the user. */
  name: string | null
  phase: PanePhase
  agent: AgentStatus
  /** Its agent's state changed while it was out of view. */
  unseen: boolean
  diagnosis: DiagnosisView | null
  /** Set while Codex runs on a stand-by: the real index, and whether the pane can move over to it. */
  standBy: { index: IndexStatus; canMove: boolean } | null
}
