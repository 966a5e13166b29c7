import type { Home } from '../../home/home.ts'
import { mapInBatches, pathsInFolder } from '../../home/host-files.ts'
import { databasesOf } from '../../index/databases.ts'
import { stampOf } from '../../index/file-stamp.ts'
import { HISTORY_FOLDERS } from '../../index/history.ts'

/** `sessions` has a folder for each year, month and day. */
const DATE_LEVELS = 3

/**
 * Changes when a conversation comes or goes, and when a database, the config or the sign-in is written. It reads the
 * date of each day's folder and of no conversation, and a check does not change it. Never rejects.
 */
export async function homeFingerprint(home: Home): Promise<string> {
  const { host, path: root } = home
  const { join } = host.path
  const paths = [
    ...['config.toml', 'auth.json', 'app-server-daemon', ...HISTORY_FOLDERS].map((name) => join(root, name)),
    ...(await databasesOf(home)).map(({ path }) => path),
  ]
  let level = [join(root, 'sessions')]
  for (let depth = 0; depth < DATE_LEVELS; depth++) {
    const below = await Promise.all(level.map((folder) => pathsInFolder(home, folder)))
    level = below.flat().filter((path) => /^\d+$/.test(host.path.basename(path)))
    paths.push(...level)
  }
  const stamps = await mapInBatches(paths.sort(), (path) => stampOf(host, path))
  return stamps.flatMap((stamp) => stamp?.contents ?? []).join()
}
