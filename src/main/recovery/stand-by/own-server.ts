import { otherBuildText, pinnedText } from '../../../shared/words/stand-by.ts'
import type { AppServer } from '../../codex/app-server.ts'
import { databaseOf } from '../../codex/databases.ts'
import type { Run } from '../../process/run.ts'
import { onStandBy } from '../codex-command.ts'
import { withAppServer } from '../short-call.ts'
import type { Gate } from '../start-gate.ts'
import type { StandByRecord } from './records.ts'

/** Runs `use` on an app-server that has the real home and the stand-by's index. */
export async function withStandByServer<T>(
  run: Run,
  { home, executable }: Gate,
  { id, folder }: StandByRecord,
  use: (server: AppServer) => Promise<T>,
): Promise<T> {
  if (home.pinnedBy) throw new Error(pinnedText(home.pinnedBy))
  const [{ database }, own] = await Promise.all([home.reader.inspect(folder), databaseOf(home, 'index')])
  const { basename } = home.host.path
  // A Codex that looked for an index of another name would index the whole home here, and know nothing of the work.
  if (database && own && basename(database) !== basename(own)) throw new Error(otherBuildText(basename(database)))
  const command = {
    file: executable,
    args: onStandBy(['app-server'], { id, folder, lentToTools: false }),
    cwd: home.host.path.parse(home.path).root,
    // With a config that it rejects, an app-server goes by the variable. It starts no shared daemon.
    env: { ...home.env, CODEX_SQLITE_HOME: folder },
  }
  return withAppServer(run, home, command, { label: 'Working on a stand-by', standBy: id }, use)
}
