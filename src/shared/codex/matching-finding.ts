import { type Finding, type FindingKind, needsAttention, panesInTheWay } from './findings.ts'
import type { FailureKind } from './start-failures.ts'

/** The findings that can lie behind each kind of failed start, the likeliest first. */
const BEHIND: Partial<Record<FailureKind, FindingKind[]>> = {
  damaged: ['disk-full', 'damaged-database'],
  'log-database': ['large-log', 'damaged-database'],
  'disk-full': ['disk-full'],
  'disk-io': ['disk-full'],
  config: ['config'],
  'not-ready': ['daemon'],
  exits: ['codex-broken', 'config', 'auth', 'disk-full', 'damaged-database'],
}

/** These stop only a resume: the first of any conversation, and the others of the one that they name. */
const OF_ANY_RESUME: FindingKind[] = ['stale-paths']
const OF_ONE_RESUME: FindingKind[] = ['unreadable-conversation', 'ghost-rows', 'huge-conversation', 'lost-tail']

export function mayHaveFinding(failure: FailureKind): boolean {
  return failure in BEHIND
}

/** The finding that explains why Codex did not start, or did not resume `conversation`. */
export function matchingFinding(
  findings: Finding[],
  failure: FailureKind,
  conversation: string | null,
): Finding | null {
  const ofKinds = (kinds: FindingKind[]): Finding[] =>
    kinds.flatMap((kind) => findings.filter((one) => one.kind === kind))
  const candidates = ofKinds(BEHIND[failure] ?? []).filter(needsAttention)
  if (conversation !== null && failure === 'exits') {
    const mayName = ({ paths, count }: Finding): boolean =>
      count > paths.length || paths.some((path) => path.includes(conversation))
    candidates.push(...ofKinds(OF_ANY_RESUME), ...ofKinds(OF_ONE_RESUME).filter(mayName))
  }
  return candidates[0] ?? null
}

/**
 * Whether a waiting pane shows a failure's finding in place of its notice. The finding names the cause, which has to go
 * first. For a Codex that does not run, the notice has its words. For damage it has the easier remedy, a rebuild,
 * unless a pane still has the file open.
 */
export function comesBeforeNotice(finding: Finding, failure: FailureKind): boolean {
  if (finding.kind === 'codex-broken') return false
  return failure !== 'damaged' || finding.kind !== 'damaged-database' || panesInTheWay(finding).length > 0
}
