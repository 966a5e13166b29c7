// Finds out from an agent's output why it exited while it was starting.
import { oneLine } from '../../shared/one-line.ts'
import { AGENT_WORDS } from '../../shared/words/agents.ts'
import { exitText } from '../../shared/words/panes.ts'
import type { Outcome } from '../panes/program.ts'

export type Exited = Outcome & { kind: 'exited' }

const CAUSE_LINES = 4
const ERROR_LINE = /error|unknown|unrecognized|unexpected|invalid|not found|no .* found/i
const HELP = /^\s*(-h, )?--help\b/m

/** Says how an agent ended, with the lines of its output that most likely give the cause. */
export function earlyExitText(label: string, outcome: Exited): string {
  const lines = [...new Set(linesOf(outcome))]
  const errors = lines.filter((line) => ERROR_LINE.test(line))
  const cause = errors.length > 0 ? errors.slice(0, CAUSE_LINES) : lines.slice(-CAUSE_LINES)
  return AGENT_WORDS.exitedAtOnce(label, exitText({ ...outcome, timedOut: false }), cause.join('\n'))
}

/** Whether an agent has refused an option: it complains of it by name, or prints a help that lacks it. */
export function rejects(outcome: Exited, flag: string): boolean {
  const lines = linesOf(outcome)
  const name = flag.replace(/^-+/, '')
  const names = (line: string): boolean => line.split(/[^\w.-]+/).some((word) => word.replace(/^-+/, '') === name)
  if (lines.some((line) => /unknown|unrecognized|unexpected/i.test(line) && names(line))) return true
  return lines.some((line) => HELP.test(line)) && !lines.some((line) => line.includes(flag))
}

function linesOf({ lines }: Exited): string[] {
  return lines.map(oneLine).filter(Boolean)
}
