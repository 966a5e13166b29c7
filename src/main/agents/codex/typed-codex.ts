import { setTimeout as sleep } from 'node:timers/promises'
import { SYSTEM_HOME_ID } from '../../../shared/codex/homes.ts'
import { isInterrupted } from '../../../shared/codex/index-status.ts'
import type { Hint } from '../../../shared/codex/start-failures.ts'
import type { PaneProcess } from '../../panes/pane-process.ts'
import type { CodexServices } from './codex-services.ts'

/** The waits between looks after Enter. The first lets `codex --version` end, and the last allows for a slow start. */
const LOOKS_MS = [700, 1500, 4000]

/**
 * Looks for a `codex` that was just typed into a local shell and now waits for an unfinished index. With its shared
 * daemon, and under `codex exec`, it prints nothing for 30 s.
 */
export async function waitingCodexIn(
  process: PaneProcess,
  { homes, recovery }: CodexServices,
  signal: AbortSignal,
): Promise<Hint | null> {
  for (const delayMs of LOOKS_MS) {
    await sleep(delayMs, undefined, { signal })
    if (process.shellHasTerminal) continue
    // Reading an index costs less than listing the processes, and nearly always ends the look.
    const supervisors = await Promise.all(
      homes.all.flatMap(({ located }) => (located?.host.id === 'local' ? recovery.supervisorOf(located) : [])),
    )
    await Promise.all(supervisors.map((supervisor) => supervisor.refresh()))
    const unfinished = supervisors.filter(({ status }) => isInterrupted(status.verdict))
    if (unfinished.length === 0) return null

    const { id } = process.child.record
    // One that `tender codex` has started has an id of its own, and does not wait.
    const codex = (await process.child.survey()).owned.find(
      ({ name, childId }) => name.startsWith('codex') && childId === id,
    )
    if (!codex) continue
    const { local } = recovery.run.hosts
    const named = (await local.commandOf(codex.pid).catch(() => null))?.variables?.CODEX_HOME
    const path = named ? await local.realPath(named) : homes.get(SYSTEM_HOME_ID).located?.path
    const home = unfinished.find((supervisor) => supervisor.home.path === path)?.home
    return home ? { cause: 'backfill', folder: home.sqliteHome } : null
  }
  return null
}
