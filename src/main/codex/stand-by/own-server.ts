import { otherBuildText, pinnedText } from '../../../shared/codex/words/stand-by.ts'
import type { Run } from '../../process/run.ts'
import type { AppServer } from '../app-server/app-server.ts'
import type { Home } from '../home/home.ts'
import { databaseOf } from '../index/databases.ts'
import { appServerCommand } from '../recovery/claimant.ts'
import { onStandBy } from '../recovery/codex-command.ts'
import { withAppServer } from '../recovery/short-call.ts'
import type { Gate } from '../recovery/start-gate.ts'
import type { StandByRecord } from './records.ts'

/** Runs `use` on an app-server that has the real home and the stand-by's index. */
export async function withStandByServer<T>(
  run: Run,
  { home, executable }: Gate,
  { id, folder }: StandByRecord,
  use: (server: AppServer) => Promise<T>,
): Promise<T> {
  if (home.pinnedBy) throw new Error(pinnedText(home.pinnedBy))
  const otherIndex = await indexOfAnotherBuild(home, folder)
  if (otherIndex) throw new Error(otherBuildText(otherIndex))
  const args = onStandBy(['app-server'], { folder, lentToTools: false })
  // With a config that it rejects, an app-server goes by the variable. It starts no shared daemon.
  const command = { ...appServerCommand(home, executable), args, env: { ...home.env, CODEX_SQLITE_HOME: folder } }
  return withAppServer(run, home, command, { label: 'Working on a stand-by', standBy: id }, use)
}

/**
 * The name of a stand-by's index, if the home's Codex uses another. That Codex would index the whole home there, and
 * know nothing of the work.
 */
export async function indexOfAnotherBuild(home: Home, folder: string): Promise<string | null> {
  const [{ database }, own] = await Promise.all([home.reader.inspect(folder), databaseOf(home, 'index')])
  const { basename } = home.host.path
  return database && own && basename(database) !== basename(own) ? basename(database) : null
}
