// Why a pane's Codex did not start.
import { matchingFinding, mayHaveFinding } from '../../../shared/codex/matching-finding.ts'
import { type CodexCard, codexCard } from '../../../shared/codex/panes.ts'
import { HomeRemoved } from '../../codex/accounts/homes.ts'
import { CodexError, failureInOutput } from '../../codex/home/failure.ts'
import { explain } from '../../codex/recovery/giving-up.ts'
import type { Gate } from '../../codex/recovery/start-gate.ts'
import type { Preparation } from '../../panes/program.ts'
import type { CodexServices } from './codex-services.ts'
import { WouldWriteElsewhere } from './copied-home-guard.ts'

export interface EarlyExit {
  gate: Gate
  lastWords: string
  /** The conversation that Codex was told to resume. */
  resumed: string | null
  show: Preparation['show']
}

/** Null if neither Codex's words nor a check of its home give a cause. */
export async function explainEarlyExit(
  { gate, lastWords, resumed, show }: EarlyExit,
  { checks }: CodexServices,
): Promise<CodexCard | null> {
  const { home, supervisor } = gate
  const failure = await explain(failureInOutput(lastWords), home, supervisor.status.verdict)
  // The retry then meets the gate, whose card offers the rebuild.
  if (failure.kind === 'damaged') await supervisor.verify()
  let findingId: string | undefined
  if (mayHaveFinding(failure.kind)) {
    show(codexCard({ kind: 'checking-home' }))
    findingId = matchingFinding(await checks.of(home).check(), failure.kind, resumed)?.id
  }
  if (findingId === undefined && failure.kind === 'exits') return null
  return { kind: 'failed', failure, retryAt: null, finding: findingId ? { key: home.key, findingId } : null }
}

/** The card for an error before Codex was started. Null for one that is not about Codex. */
export function cardOfError(error: unknown): CodexCard | null {
  if (error instanceof WouldWriteElsewhere) return error.card
  if (error instanceof CodexError) return { kind: 'failed', failure: error.failure, retryAt: null, finding: null }
  return error instanceof HomeRemoved ? { kind: 'home-removed', homeId: error.homeId } : null
}
