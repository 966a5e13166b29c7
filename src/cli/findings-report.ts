import type { Finding } from '../shared/codex/findings.ts'
import { count } from '../shared/words/figures.ts'
import { forNamedHome } from './named-home.ts'
import { printable } from './text.ts'

/** The text names this many files or conversations. The JSON has more. */
const SHOWN = 3

/** The JSON of `tender doctor` and `tender status`. Scripts rely on it: never drop a field. */
export function findingsJson(findings: Finding[]): object[] {
  return findings.map(({ kind, severity, count, summary, advice, paths, fixable, command, conversations }) => ({
    ...{ kind, severity, count, summary, advice: forNamedHome(advice), paths, fixable, command },
    ...(conversations.length > 0 && { conversations }),
  }))
}

/** The findings as paragraphs. `fixCommand` applies the automatic remedies to this home. */
export function findingsText(findings: Finding[], fixCommand: string): string {
  return findings.map((finding) => linesOf(finding, fixCommand).map(printable).join('\n')).join('\n\n')
}

function linesOf(finding: Finding, fixCommand: string): string[] {
  const { severity, kind, summary, advice, paths, conversations, command, fixable, remedy } = finding
  const items = conversations.length > 0 ? conversations.map(({ id, title }) => `${id}  ${title}`) : paths
  const more = items.length > SHOWN ? finding.count - SHOWN : 0
  const details = [
    ...items.slice(0, SHOWN).map((item) => `  ${item}`),
    ...(more > 0 ? [`  and ${count(more)} more`] : []),
    forNamedHome(advice),
    ...(remedy.kind === 'ask-first' ? [remedy.consequence] : []),
    ...(command ? ['Run:', `  ${command}`] : []),
    ...(fixable || remedy.kind === 'command' ? [`${command ? 'Then run' : 'Run'}:`, `  ${fixCommand}`] : []),
  ]
  return [`${severity} (${kind}): ${summary}`, ...details.map((line) => `  ${line}`)]
}
