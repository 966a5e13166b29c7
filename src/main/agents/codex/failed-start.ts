// Why a pane's Codex did not start, and when it is worth starting again.
import { once } from 'node:events'
import { matchingFinding, mayHaveFinding } from '../../../shared/matching-finding.ts'
import type { PanePhase } from '../../../shared/panes.ts'
import { failureInOutput } from '../../codex/failure.ts'
import { untilPathsChange } from '../../codex/path-changes.ts'
import type { Host } from '../../hosts/host.ts'
import { explain } from '../../recovery/explain.ts'
import type { Gate } from '../../recovery/start-gate.ts'
import type { PaneServices } from '../../panes/pane-services.ts'

export interface EarlyExit {
  gate: Gate
  lastWords: string
  /** The conversation that Codex was told to resume. */
  resumed: string | null
  show(phase: PanePhase): void
}

/** Null if neither Codex's words nor a check of its home give a cause. */
export async function explainEarlyExit(
  { gate, lastWords, resumed, show }: EarlyExit,
  { checks }: PaneServices,
): Promise<PanePhase | null> {
  const { home, supervisor } = gate
  const failure = await explain(failureInOutput(lastWords), home, supervisor.status.verdict)
  // The retry then meets the gate, whose card offers the rebuild.
  if (failure.kind === 'damaged') await supervisor.verify()
  let findingId: string | undefined
  if (mayHaveFinding(failure.kind)) {
    show({ kind: 'checking-home' })
    findingId = matchingFinding(await checks.of(home).check(), failure.kind, resumed)?.id
  }
  if (findingId === undefined && failure.kind === 'exits') return null
  return { kind: 'failed', failure, retryAt: null, finding: findingId ? { key: home.key, findingId } : null }
}

/** True once the cause of an ending has gone. False at once if Tender cannot tell when it has. */
export async function untilMended(
  ending: PanePhase,
  host: Host,
  { homes, checks }: PaneServices,
  signal: AbortSignal,
): Promise<boolean> {
  if (ending.kind === 'home-removed') {
    while (!homes.has(ending.homeId)) await once(homes, 'change', { signal })
    return true
  }
  if (ending.kind !== 'failed') return false
  const { failure, finding } = ending
  if (finding) {
    while (checks.find(finding)) await once(checks, 'change', { signal })
    return true
  }
  if (failure.kind !== 'config' && failure.kind !== 'home-missing') return false
  await untilPathsChange(host, failure.paths, signal)
  return true
}
