import { createHash } from 'node:crypto'
import { readdir, stat } from 'node:fs/promises'
import type { Home } from '../../home/home.ts'
import { mapInBatches } from '../../home/host-files.ts'
import { databasesOf } from '../../index/databases.ts'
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
    ...(await databasesOf(home)).flatMap(({ path }) => [path, `${path}-wal`]),
  ]
  let level = [join(root, 'sessions')]
  for (let depth = 0; depth < DATE_LEVELS; depth++) {
    const listings = level.map(async (folder) => {
      const names = await readdir(host.outsidePath(folder)).catch(() => [])
      return names.filter((name) => /^\d+$/.test(name)).map((name) => join(folder, name))
    })
    level = (await Promise.all(listings)).flat()
    paths.push(...level)
  }
  const stamps: string[] = []
  await mapInBatches(paths, async (path) => {
    const found = await stat(host.outsidePath(path)).catch(() => null)
    // A mere reader can create an empty journal.
    if (found && (found.size > 0 || !path.endsWith('-wal'))) stamps.push(`${path} ${found.size} ${found.mtimeMs}`)
  })
  return createHash('sha256').update(stamps.sort().join('\n')).digest('hex')
}
