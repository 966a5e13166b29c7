import { conversations, count } from '../../words/figures.ts'
import type { FileHolder, Finding, FindingKind, MendReport, RepairProgress } from '../findings.ts'

function holdersText(holders: FileHolder[]): string {
  return holders.map(({ name, pid, pane }) => (pane ? `${name} in ${pane.label}` : `${name} (PID ${pid})`)).join(', ')
}

/** Ends on a space, or is empty. */
export function closeFirst(holders: FileHolder[]): string {
  if (holders.length === 0) return ''
  return `First quit ${holdersText(holders)}, which ${holders.length === 1 ? 'has' : 'have'} the file open. `
}

/** The form for one, or that for several. */
export function agreeing(number: number, one: string, several: string): string {
  return number === 1 ? one : several
}

export function repairProgressText(progress: RepairProgress): string {
  switch (progress.step) {
    case 'waiting-for-index':
      return "Waiting for Codex's history index."
    case 'waiting-for-tender':
      return `Waiting for another Tender${progress.pid === null ? '' : ` (PID ${progress.pid})`}, which is mending this home.`
    case 'checking':
      return 'Checking the home.'
    case 'signing-out':
      return 'Signing out.'
    case 'mending':
      if (progress.kind === 'large-log') return "Emptying the journal of Codex's log."
      return `${MENDING[progress.kind] ?? 'Mending'}: ${count(progress.done)} of ${conversations(progress.total)}.`
  }
}

const MENDING: Partial<Record<FindingKind, string>> = {
  'missing-rows': 'Adding to the index',
  'stale-paths': 'Correcting paths',
  unlisted: "Adding to Codex's picker",
}

export function mendedText({ kind, count: number }: MendReport['mended'][number]): string {
  if (kind === 'large-log') return "Codex has emptied its log's journal."
  if (kind === 'stale-paths') return `Codex has corrected the place of ${conversations(number)}.`
  return `Added ${conversations(number)} to Codex's ${kind === 'unlisted' ? 'picker' : 'index'}.`
}

export function notMendedText({ kind, count: number, cause }: MendReport['failed'][number]): string {
  if (kind === 'large-log') return `The journal of Codex's log could not be emptied. ${cause}`
  if (kind === 'stale-paths') return `The place of ${conversations(number)} could not be corrected. ${cause}`
  return `${conversations(number)} could not be added to Codex's ${kind === 'unlisted' ? 'picker' : 'index'}. ${cause}`
}

export function deferredText(number: number): string {
  const state =
    number === 1 ? 'is still open, has only just begun or belongs' : 'are still open, have only just begun or belong'
  return `${conversations(number)} with no entry in the index ${state} to a stand-by, and can be added later.`
}

/** A few words for the status bar. Null if nothing needs attention. */
export function findingsSummary(findings: Finding[]): string | null {
  const problems = findings.filter(({ severity }) => severity !== 'info').length
  return problems === 0 ? null : `${problems} ${agreeing(problems, 'problem', 'problems')}`
}

/** The last word of `tender recover` on an index that Codex calls complete. The problems follow it. */
export function recoveredText(folder: string, isWhole: boolean, problems: number): string {
  if (!isWhole)
    return `Codex calls its history index in ${folder} complete, but it is not shown to lead to every conversation.`
  return problems === 0 ? `Codex's history index is ready in ${folder}.` : completeWithProblems(problems)
}

export function completeWithProblems(problems: number): string {
  return `Codex has finished indexing, but this home has ${agreeing(problems, 'a problem', `${problems} problems`)}.`
}

export const COPY_FIRST = 'First run "tender doctor", which makes a copy of your pins and sections.'
