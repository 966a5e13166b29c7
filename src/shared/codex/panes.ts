// What passes between Codex's adapter and the page.

import type { AgentSpec, Banner, Card, PaneAction, PanePhase, PaneSpec } from '../panes.ts'
import type { FindingName } from './homes.ts'
import type { IndexStatus } from './index-status.ts'
import type { UsageLimit } from './rate-limits.ts'
import type { Failure, Hint } from './start-failures.ts'

export const CODEX_AGENT = 'codex'

export type CodexOptions = {
  homeId: string
  start: 'new' | 'pick' | 'login'
  /** Resume a conversation which Codex's picker hides. */
  resumeArguments?: string[]
}

export function codexSpec(options: CodexOptions): AgentSpec {
  return { kind: 'agent', agent: CODEX_AGENT, options }
}

export function runsCodex(spec: PaneSpec): boolean {
  return spec.kind === 'agent' && spec.agent === CODEX_AGENT
}

export type CodexCard =
  /** At the start gate. `refusal` says why its conversation cannot go on before the index is back. */
  | { kind: 'waiting'; index: IndexStatus; homeId: string; resumes: boolean; refusal: string | null }
  /** A new build of Codex is slow to show its index, or a large database is being checked. */
  | { kind: 'checking-index' }
  /** Its conversation is still in a stand-by. */
  | { kind: 'handing-back'; waitsFor: string | null }
  /** Codex has ended at its start, and the cause is being looked for. */
  | { kind: 'checking-home' }
  /** A failed start of Codex, and the finding of its home that explains it. */
  | { kind: 'failed'; failure: Failure; retryAt: number | null; finding: FindingName | null }
  /** The user has stopped it, because it had a file open that a finding's remedy needs. */
  | { kind: 'stopped-for-remedy'; finding: FindingName }
  | { kind: 'home-removed'; homeId: string }

/** What the main process made of words that a pane printed. */
export type DiagnosisView =
  /** A listed home has a `homeId`. `offer` is set for one that Tender was not asked to look after. */
  | { kind: 'index'; index: IndexStatus; homeId: string | null; offer: 'none' | 'supervise' | 'add-home' }
  | { kind: 'failure'; failure: Failure }
  | { kind: 'rebuilt'; backup: string }

export type CodexBanner =
  | DiagnosisView
  | ({ kind: 'usage-limit' } & UsageLimit)
  /** Codex runs on a stand-by. `index` is the real one. */
  | { kind: 'stand-by'; index: IndexStatus; canMove: boolean }

export type CodexAction =
  /** The terminal shows one of Codex's failure texts. */
  | { type: 'hint'; hint: Hint }
  | { type: 'dismiss-diagnosis' }
  /** Start on a stand-by, and do not wait for the index. */
  | { type: 'start-now' }

export function codexCard(payload: CodexCard): Card {
  const badge = payload.kind !== 'waiting' ? null : payload.index.failure ? 'failed' : 'waiting'
  return { kind: 'agent', agent: CODEX_AGENT, payload, badge }
}

export function codexBanner(payload: CodexBanner): Banner {
  const banner = { kind: 'agent', agent: CODEX_AGENT, payload, tag: null } as const
  if (payload.kind === 'stand-by') return { ...banner, urgency: 'describing', tag: 'stand-by' }
  return { ...banner, urgency: payload.kind === 'usage-limit' ? 'lasting' : 'blocking' }
}

export function codexAction(payload: CodexAction): PaneAction {
  return { type: 'agent', agent: CODEX_AGENT, payload }
}

export function codexCardIn(phase: PanePhase): CodexCard | null {
  return phase.kind === 'agent' && phase.agent === CODEX_AGENT ? (phase.payload as CodexCard) : null
}

export function codexBannerIn(banner: Banner): CodexBanner | null {
  return banner.kind === 'agent' && banner.agent === CODEX_AGENT ? (banner.payload as CodexBanner) : null
}
