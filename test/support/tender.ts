import { fileURLToPath } from 'node:url'
import { type Child, type Outcome, start } from './child.ts'
import { currentCodex } from './codex-versions.ts'
import type { Env } from './hermetic-env.ts'
import { tempFolder } from './temp-folder.ts'

/** The built CLI, as users run it. */
export const TENDER = fileURLToPath(new URL('../../bin/tender.js', import.meta.url))

/** A fixture's environment, with a data folder of its own and real Codex. */
export function tenderEnv({ env }: { env: Env }, extra: Env = {}): Env {
  return { ...env, TENDER_DATA_DIR: tempFolder('d'), TENDER_CODEX: currentCodex.executable, ...extra }
}

export function startTender(args: string[], env: Env, cwd?: string): Child {
  return start(process.execPath, [TENDER, ...args], { env, cwd })
}

export function tender(args: string[], env: Env, cwd?: string): Promise<Outcome> {
  return startTender(args, env, cwd).ended
}

/** Leaves out what a worktree command says that it waits for, which depends on how busy the machine is. */
export function withoutWaits(outcome: Outcome): Outcome {
  return { ...outcome, stderr: outcome.stderr.replace(/^tender: .* Ctrl-C undoes it all\.\r?\n/gm, '') }
}
