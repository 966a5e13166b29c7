import { posix } from 'node:path'
import type { Verdict } from '../../../../shared/codex/index-status.ts'
import { messageOf } from '../../../../shared/errors.ts'
import type { Host } from '../../../hosts/host.ts'
import { type DistroSqlite, findSqlite } from '../../../sqlite/distro-sqlite.ts'
import { HISTORY_FOLDERS, type HistoryFile } from '../history.ts'
import { indexOperations } from '../index-operations.ts'
import type { HostReader } from '../index-reader.ts'
import { verdictOfError } from '../verdict.ts'

/** A check reads the whole database, and a listing the whole history, perhaps from a cold disk. */
const SLOW_READ_MS = 120_000

/** Follows the top folders if they are links, as Codex does. The final `/` makes find fail on a broken link. */
const HISTORY = `cd -- "$1" && shift || exit 0
status=0
for folder; do
  [ -e "$folder" ] || [ -L "$folder" ] || continue
  find "$folder/" -ignore_readdir_race -type f '(' -name 'rollout-*.jsonl' -o -name 'rollout-*.jsonl.zst' ')' \\
    -printf '%s %p\\0' || status=1
done
exit $status`

/** Neither program reports SQLite's code in every version, but its messages are fixed and never translated. */
const CODES: [RegExp, string][] = [
  [/is locked|locking protocol/, 'SQLITE_BUSY'],
  [/not a database|malformed/, 'SQLITE_CORRUPT'],
]

const NO_SQLITE =
  'The distro has no program that reads SQLite. Install python3 or sqlite3 in it: sudo apt install python3'

export function wslIndexReader(host: Host): HostReader {
  let sqlite: DistroSqlite | null = null

  /** Searches for a program at each read until there is one, so that installing one needs no restart. */
  const read: DistroSqlite = async (...args) => {
    sqlite ??= await findSqlite(host)
    if (!sqlite) throw new Error(NO_SQLITE)
    return sqlite(...args)
  }

  async function namesIn(folder: string): Promise<string[]> {
    return (await host.exec('/bin/ls', ['--', `${folder}/`], { env: { LC_ALL: 'C' } })).split('\n')
  }

  async function verdictOfFailure(database: string | null, error: unknown): Promise<Verdict> {
    const cause = messageOf(error)
    if (cause === NO_SQLITE) return { state: 'uninspectable', database, cause }
    if (!database && cause.endsWith('No such file or directory'))
      return { state: 'unindexed', database, watermark: null }
    if (database && cause.includes('readonly database')) {
      const names = await namesIn(posix.dirname(database)).catch((): string[] => [])
      const hot = names.includes(`${posix.basename(database)}-journal`)
      if (hot) return verdictOfError(database, 'SQLITE_READONLY_ROLLBACK', cause)
    }
    return verdictOfError(database, (database && CODES.find(([words]) => words.test(cause))?.[1]) ?? null, cause)
  }

  async function freeBytesIn(folder: string): Promise<number> {
    const output = await host.exec('/usr/bin/stat', ['-f', '-c', '%a %S', '--', folder]).catch(() => null)
    return output === null ? Infinity : output.split(' ').reduce((product, factor) => product * Number(factor), 1)
  }

  async function listHistory(home: string, { strict = false } = {}): Promise<HistoryFile[]> {
    const args = ['-c', strict ? HISTORY : `(${HISTORY}); exit 0`, 'tender', home, ...HISTORY_FOLDERS]
    const output = await host.exec('/bin/sh', args, { timeoutMs: SLOW_READ_MS })
    return [...output.matchAll(/(\d+) ([^\0]+)\0/g)].map(([, bytes, path = '']) => ({ path, bytes: Number(bytes) }))
  }

  return {
    ...indexOperations({
      join: posix.join,
      namesIn,
      query: (database, sql, ...values) => read(database, sql, values),
      longQuery: (database, sql) => read(database, sql, [], SLOW_READ_MS),
      listHistory,
      verdictOfFailure,
      freeBytesIn,
    }),
    realPath: async (path) => (await host.exec('/usr/bin/realpath', ['-m', '--', path])).slice(0, -1),
    close: async () => {},
  }
}
