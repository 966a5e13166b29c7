import { resumedIn } from '../main/codex/home/codex-arguments.ts'
import { failOnGiveUp, type Gate, GaveUp } from '../main/codex/recovery/start-gate.ts'
import type { Supervisor } from '../main/codex/recovery/supervisor.ts'
import type { StandBy } from '../main/codex/stand-by/records.ts'
import { StandBys } from '../main/codex/stand-by/stand-bys.ts'
import type { HandBackReport } from '../shared/codex/stand-by.ts'
import { handBackNotices, handBackSummary, TERMINAL } from '../shared/codex/words/stand-by.ts'
import { logToStderr } from './context.ts'

export function printReport(report: HandBackReport): void {
  if (report.conversations > 0) logToStderr(handBackSummary(report))
  for (const { headline, advice } of handBackNotices(report)) logToStderr(`${headline} ${advice}`)
}

/** Makes the stand-by for `tender codex --now`, and gives the arguments with which Codex runs on it. */
export async function standByFor(
  standBys: StandBys,
  gate: Gate,
  args: string[],
): Promise<{ standBy: StandBy; args: string[] }> {
  const resumed = resumedIn(args)
  if (resumed === null) return { standBy: await standBys.create(gate), args }
  const { standBy, id } = await standBys.createToResume(gate, resumed)
  return { standBy, args: resumingAs(args, id ?? resumed) }
}

/** Puts the id under which a conversation goes on into Codex's arguments, and says so if it is another. */
export function resumingAs(args: string[], id: string): string[] {
  const resumed = resumedIn(args)
  if (id !== resumed) logToStderr(TERMINAL.resumingFork(id))
  return args.map((arg) => (arg === resumed ? id : arg))
}

/** Null if the supervisor gives up, since a terminal has no Retry button to wait for. */
export function unlessGivenUp<T>(supervisor: Supervisor, work: (signal: AbortSignal) => Promise<T>): Promise<T | null> {
  return failOnGiveUp(supervisor, work).catch((error: unknown) =>
    error instanceof GaveUp ? null : Promise.reject(error),
  )
}
