// The window's words around a home's findings.
import { count, duration } from '../../words/figures.ts'
import type { MendReport } from '../findings.ts'
import type { CheckView } from '../homes.ts'
import { findingsSummary, mendedText, notMendedText } from './findings.ts'
import { type Notice, sentences } from './notice.ts'

export const CHECK_WORDS = {
  checkNow: 'Check now',
  typeCommand: 'Type it in a shell',
  typeCommandHint: 'Opens a shell with this command typed. You press Enter.',
  pressEnter: 'The command is typed. Press Enter to run it.',
  cannotBeTyped: 'This command holds a control character, so it cannot be typed safely. Copy it instead.',
  mendedAlready: 'That has been mended already.',
  startsWhenMended: 'This pane starts again once that is mended.',
  stopPanes: (panes: number) => (panes === 1 ? 'Stop that pane for now' : `Stop those ${panes} panes for now`),
  stopPanesHint: 'Each starts again in its conversation once this is mended.',
  paneIsStopped: 'This pane is stopped, and goes on in its conversation once that is mended.',
}

export function checkedText({ findings, checkedAt }: CheckView, now: number): string {
  if (findings === null || checkedAt === null) return 'Not checked yet.'
  const when = now - checkedAt < 60_000 ? 'just now' : `${duration(now - checkedAt)} ago`
  return `${findings.length === 0 ? 'Nothing wrong. ' : ''}Checked ${when}.`
}

/** A few words for the status bar, about a home whose index is ready. */
export function checkSummary(check: CheckView | undefined): { tone: Notice['tone']; text: string } {
  const activity = check?.activity
  if (activity?.step === 'mending')
    return { tone: 'info', text: `mending ${count(activity.done)} of ${count(activity.total)}` }
  if (!check?.findings) return { tone: 'info', text: check && !activity ? 'not checked' : 'checking' }
  const text = findingsSummary(check.findings)
  if (text === null) return { tone: 'good', text: 'ready' }
  return { tone: check.findings.some(({ severity }) => severity === 'error') ? 'error' : 'warning', text }
}

/** What a repair did, for the user. Empty if a repair had nothing to do. */
export function mendText({ mended, failed }: MendReport, home: string): string {
  const text = sentences(...mended.map(mendedText), ...failed.map(notMendedText))
  return text && `${home}: ${text}`
}
