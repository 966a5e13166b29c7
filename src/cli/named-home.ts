// The commands that Tender advises, for a run with `--home`. Without it they would act on the user's usual home.
import { adviceFor } from '../main/codex/doctor/advice.ts'
import type { Home } from '../main/codex/home/home.ts'
import type { Run } from '../main/process/run.ts'

/** A run has one command, and so at most one home. */
let named: { run: Run; home: Home } | null = null

export function noteNamedHome(run: Run, home: Home): void {
  named = { run, home }
}

/** Makes each command in a text act on the home that `--home` named. */
export function forNamedHome(text: string): string {
  return named ? adviceFor(named.run, named.home, text) : text
}
