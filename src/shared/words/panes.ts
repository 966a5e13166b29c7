import type { AgentState } from '../agent-status.ts'
import { joinCommandLine } from '../command-line.ts'
import type { PanePhase, PaneSpec } from '../panes.ts'

export function paneKindName(spec: PaneSpec): string {
  switch (spec.kind) {
    case 'shell':
      return 'Shell'
    case 'codex':
      return spec.start === 'login' ? 'Codex sign-in' : 'Codex'
    case 'agent':
      return spec.name
    case 'command':
      return joinCommandLine(spec.command)
  }
}

export const AGENT_STATES: Record<AgentState, string> = {
  working: 'Working',
  'needs-you': 'Needs you',
  done: 'Done',
  failed: 'Failed',
}

export function exitText({ exit, timedOut }: PanePhase & { kind: 'exited' }): string {
  if (timedOut) return 'Stopped at its time limit.'
  return exit.signal ? `Ended by ${exit.signal}.` : `Exited with status ${exit.code}.`
}

export const PANE_WORDS = {
  startsWhenDone: 'This pane starts when it is done.',
  handingBack: 'Bringing the work from the stand-by into the history index. This pane resumes then.',
  notStarted: 'This pane could not start.',
  dormant: 'This command was not run again when Tender restored the pane.',
  runAgain: 'If Codex has given up in the meantime, run it again.',
  notDamaged: 'The database is not damaged, whatever Codex prints.',
  unknownHome: 'Tender has only read this home, and recovers it if you ask.',
  unknownIndex: "This folder holds an index but no history. Add its Codex home to Tender's homes to recover it.",
}
