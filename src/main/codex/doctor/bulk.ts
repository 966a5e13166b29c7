// What takes up room in a home and is not history.
import { readdir } from 'node:fs/promises'
import type { Finding } from '../../../shared/codex/findings.ts'
import { bulk, type BulkKind, sizeText } from '../../../shared/codex/words/findings-bulk.ts'
import { databasesOf } from '../index/databases.ts'
import { HISTORY_FOLDERS } from '../index/history.ts'
import { backupFolders } from '../index/home-contents.ts'
import type { Look } from './look.ts'
import { deleteCommand } from './shell-commands.ts'

/** Plugins, skills and caches together come to some hundreds of megabytes. */
const BULK_BYTES = 1e9

const HISTORY = [...HISTORY_FOLDERS, 'history.jsonl', 'session_index.jsonl']

export async function checkBulk({ home, syntax }: Look): Promise<Finding[]> {
  if (!home.exists) return []
  const { host, reader } = home
  const inHome = (...names: string[]): string => host.path.join(home.path, ...names)
  // These come first, so that the time for measuring goes to them.
  const places = new Map<string, BulkKind>([
    [inHome('.tmp', 'marketplaces', '.staging'), 'clones'],
    [host.path.join(home.logFolder ?? inHome('log'), 'codex-tui.log'), 'text-log'],
    ...backupFolders(home).map((folder) => [folder, 'backups'] as const),
  ])
  const known = [...places.keys()]
  const others = (await readdir(host.outsidePath(home.path))).map((name) => inHome(name))
  // Codex's own databases are history, but for its log, which has a finding of its own.
  const databases = (await databasesOf(home)).flatMap(({ path }) => [path, `${path}-wal`])
  const history = await Promise.all(HISTORY.map((name) => reader.realPath(inHome(name))))
  const outside = (paths: string[]): string[] => paths.map((path) => host.outsidePath(path))
  const sizes = [
    ...(await reader.measure(outside(known))),
    ...(await reader.measure(outside(others), { except: outside([...known, ...databases, ...history]) })),
  ]
  return [...known, ...others].flatMap((path, at) => {
    const [kind, size] = [(at < known.length && places.get(path)) || 'unknown', sizes[at]]
    // Clones of many small files reach the limit of the walk before that of the size.
    if (!size || (size.bytes < BULK_BYTES && !(kind === 'clones' && size.isPartial))) return []
    return bulk(kind, path, sizeText(size), kind === 'unknown' ? null : deleteCommand(path, syntax))
  })
}
