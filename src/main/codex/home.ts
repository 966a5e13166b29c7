import { createHash } from 'node:crypto'
import { readFile, stat } from 'node:fs/promises'
import { parse, TomlError } from 'smol-toml'
import { codeOf, messageOf } from '../../shared/errors.ts'
import type { Environment, Host } from '../hosts/host.ts'
import { CodexError } from './failure.ts'
import type { IndexReader } from './index-reader.ts'

/** Thousands of times a real config. Anything larger is refused unread. */
const CONFIG_LIMIT_BYTES = 16 * 1024 * 1024

export interface HomeRequest {
  host: Host
  env: Environment
  /** Null for the home that `env` implies. */
  path: string | null
  /** The value of a `-c sqlite_home=…` that the user passes to Codex. */
  sqliteOverride?: string
  /** Where Codex will run. A trusted project's own config can move the index. */
  cwd?: string
  /** The value of a `-p` that the user passes to Codex. */
  profile?: string
}

/** A Codex home, and where Codex keeps its index. Paths are real, and the host's own. */
export interface Home {
  host: Host
  reader: IndexReader
  path: string
  /** False only for a default home that Codex has yet to create. */
  exists: boolean
  sqliteHome: string
  /** Whether Codex finds `sqliteHome` only when told with `-c`. */
  overridden: boolean
  /** The file of an administrator's that sets `sqlite_home`, which no argument can then override. */
  pinnedBy: string | null
  /** Names the index in locks and records. */
  key: string
  configProblem: string | null
  /** For any Codex that Tender starts on this home. */
  env: Environment
}

/** Resolves the home and its SQLite folder as Codex does. */
export async function locateHome(request: HomeRequest, reader: IndexReader): Promise<Home> {
  const { host, sqliteOverride } = request
  const userHome = await host.userHome()
  const named = request.path ?? (request.env.CODEX_HOME || null)
  const path = await reader.realPath(host.path.resolve(named ?? host.path.join(userHome, '.codex')))
  const exists = await isFolder(host, path)
  if (!exists && named !== null) throw new CodexError('home-missing', `${path} does not exist.`, [path])

  const config = await readConfig(host, host.path.join(path, 'config.toml'))
  const configured = sqliteOverride ?? config.sqliteHome
  const variable = request.env.CODEX_SQLITE_HOME?.trim()
  const env = { ...request.env }
  // Codex refuses a CODEX_HOME that does not exist, but creates its default.
  if (exists) env.CODEX_HOME = path
  // Codex would take a relative one from its own working folder, which differs from pane to pane.
  if (variable) env.CODEX_SQLITE_HOME = host.path.resolve(variable)
  const folder =
    configured === null
      ? (variable && host.path.resolve(variable)) || path
      : host.path.resolve(
          path,
          configured.replace(/^~(?=$|[\\/])/, () => userHome),
        )
  const sqliteHome = await reader.realPath(folder)
  const key = createHash('sha256').update(`${host.id}\0${sqliteHome}`).digest('hex').slice(0, 32)
  const overridden = sqliteOverride !== undefined
  return { host, reader, path, exists, sqliteHome, overridden, pinnedBy: null, key, configProblem: config.problem, env }
}

/** The arguments that point Codex at an index. A JSON string is a TOML string too. */
export function sqliteHomeArguments(folder: string): string[] {
  return ['-c', `sqlite_home=${JSON.stringify(folder)}`]
}

async function isFolder(host: Host, path: string): Promise<boolean> {
  const found = await stat(host.outsidePath(path)).catch((error: unknown) => {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return null
    throw new CodexError('unreadable', messageOf(error), [path])
  })
  if (found && !found.isDirectory()) throw new CodexError('home-missing', `${path} is not a folder.`, [path])
  return found !== null
}

/** With a broken config Codex's app-server goes on with its defaults, and so does this. */
async function readConfig(host: Host, path: string): Promise<{ sqliteHome: string | null; problem: string | null }> {
  try {
    const file = host.outsidePath(path)
    if ((await stat(file)).size > CONFIG_LIMIT_BYTES) throw new Error('it is larger than 16 MiB')
    const config = parse(new TextDecoder().decode(await readFile(file)), { integersAsBigInt: 'asNeeded' })
    const { sqlite_home: sqliteHome = null } = config
    if (sqliteHome !== null && typeof sqliteHome !== 'string') throw new Error('sqlite_home is not a string')
    return { sqliteHome, problem: null }
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return { sqliteHome: null, problem: null }
    // The rest of a TOML error quotes the file, which may hold a secret.
    const [summary] = messageOf(error).split('\n')
    return {
      sqliteHome: null,
      problem: `${path}${error instanceof TomlError ? `, line ${error.line}` : ''}: ${summary}`,
    }
  }
}
