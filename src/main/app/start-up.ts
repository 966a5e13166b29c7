import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf } from '../../shared/errors.ts'
import { startGuardian } from '../process/guardian.ts'
import type { Shutdown } from '../process/shutdown.ts'
import type { CallTable } from './call-table.ts'
import { followSupervisors } from './follow-supervisors.ts'
import type { Installation } from './installation.ts'
import { warnOfRetention } from './retention.ts'
import type { Services } from './services.ts'
import { serveSocket } from './socket/server.ts'
import { settleWorktrees } from './worktrees/creation.ts'
import { allRemoved } from './worktrees/removed.ts'

/** A login shell, a worker and a check of each index would compete with the window for its first frames. */
const WINDOW_FIRST_MS = 500

/** Starts what the app runs by itself. Each step that fails is reported, and keeps no other from running. */
export async function startUp(
  services: Services,
  installation: Installation,
  shutdown: Shutdown,
  table: CallTable,
): Promise<void> {
  const { run, messages, workbench, homes, agents } = services
  const attempt = (what: string, step: () => Promise<unknown>): Promise<unknown> =>
    step().catch((error: unknown) => shutdown.begun || messages.warn(`Tender could not ${what}: ${messageOf(error)}`))

  followSupervisors(services, shutdown)
  const serving = attempt('listen for tender commands', async () => {
    const socket = await serveSocket(run, table)
    shutdown.add('stop-starting', 'close the socket', () => socket.close())
  })
  shutdown.add('stop-starting', 'wait for the socket', () => serving)

  // A restored Codex must not meet the one that a crash left on the same conversation.
  await Promise.all([
    attempt('start its guardian', () => startGuardian(run.children, installation.guardian, run.dataFolder)),
    attempt('clear up after its last run', () => run.sweep()),
    serving,
  ])
  if (shutdown.begun) return
  workbench.startPanes()
  void attempt('clear up its unfinished worktrees', () => settleWorktrees(services))

  await sleep(WINDOW_FIRST_MS)
  if (shutdown.begun) return
  homes.watchUntil(shutdown)
  services.history.start()
  void attempt('remove the transcripts that are no longer used', () => services.transcripts.removeUnused())
  // Listing the removed worktrees also deletes those that have been kept long enough.
  void attempt('look at the changes', () => services.changes.follow().then(() => allRemoved(services)))
  void attempt('look for agents', async () => {
    await agents.findInstalled(run.hosts.local, await services.loginEnvironment(run.hosts.local))
    await warnOfRetention(services, shutdown)
  })
  for (const { view } of homes.all) {
    void homes
      .locate(view.id)
      .then((home) => services.standBys.handBack(home))
      .catch((error: unknown) => shutdown.begun || run.log(`Could not hand back to the home ${view.name}`, error))
  }
}
