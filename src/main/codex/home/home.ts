import { createHash } from 'node:crypto'
import { stat } from 'node:fs/promises'
import { codeOf, messageOf } from '../../../shared/errors.ts'
import { requireAnswer } from '../../hosts/answering.ts'
import type { Environment, Host } from '../../hosts/host.ts'
import type { IndexReader } from '../index/index-reader.ts'
import { type DatabaseSettings, readIndexSetting, type StartChoices } from './config-layers.ts'
import type { BuildAnswer } from './database-layout.ts'
import type { Build } from './executable.ts'
import { CodexError } from './failure.ts'

export interface HomeRequest extends StartChoices {
  host: Host
  env: Environment
  /** Null for the home that `env` implies. */
  path: string | null
}

/** What is known of the installed builds of Codex. */
export interface Builds {
  /** The Codex that would start on this home now. Rejects if there is none. */
  find(home: Home): Promise<Build>
  /** Which databases that Codex uses. Never rejects. */
  answerFor(home: Home): Promise<BuildAnswer>
  /** Asks again if the home has another build's index. Behind a version manager's shim, nothing else shows a change. */
  confirm(home: Home): Promise<unknown>
}

/** A Codex home, and where Codex keeps its index. Paths are real, and the host's own. */
export interface Home extends DatabaseSettings {
  host: Host
  reader: IndexReader
  builds: Builds
  path: string
  /** False only for a default home that Codex has yet to create. */
  exists: boolean
  sqliteHome: string
  /** Names the index in locks and records. */
  key: string
  configProblem: string | null
  /** For any Codex that Tender starts on this home. */
  env: Environment
}

/** Resolves the home and its SQLite folder as Codex does. */
export async function locateHome(
  request: HomeRequest,
  { reader, builds }: Pick<Home, 'reader' | 'builds'>,
): Promise<Home> {
  const { host } = request
  const realPath = (path: string): Promise<string> =>
    requireAnswer(host.outsidePath(path)).then(() => reader.realPath(path))
  const userHome = await host.userHome()
  const named = request.path ?? (request.env.CODEX_HOME || null)
  const path = await realPath(host.path.resolve(named ?? host.path.join(userHome, '.codex')))
  const exists = await isFolder(host, path)
  if (!exists && named !== null) throw new CodexError('home-missing', `${path} does not exist.`, [path])

  const { folder, problem, ...setting } = await readIndexSetting(host, request.env, path, request)
  const variable = request.env.CODEX_SQLITE_HOME?.trim()
  const env = { ...request.env }
  // Codex refuses a CODEX_HOME that does not exist, but creates its default.
  if (exists) env.CODEX_HOME = path
  // Codex would take a relative one from its own working folder, which differs from pane to pane.
  if (variable) env.CODEX_SQLITE_HOME = host.path.resolve(variable)
  const sqliteHome = await realPath(folder ?? (variable ? host.path.resolve(variable) : path))
  const key = keyOnHost(host.id, sqliteHome)
  return { host, reader, builds, path, exists, sqliteHome, ...setting, key, configProblem: problem, env }
}

/** Names a path of a host in locks and records. That of an index's folder is the `key` of its homes. */
export function keyOnHost(hostId: string, path: string): string {
  return createHash('sha256').update(`${hostId}\0${path}`).digest('hex').slice(0, 32)
}

/**
 * Locates a home again, for the same index. If the settings now lead elsewhere, Codex will have to be told where
 * this one is. Throws if the home is gone, or if Codex can no longer be told.
 */
export async function relocateHome(home: Home): Promise<Home> {
  const { host, env, key, sqliteHome } = home
  const logOverride = (home.logOverridden && home.logFolder) || undefined
  const now = await locateHome({ host, env, path: home.exists ? home.path : null, logOverride }, home)
  if (now.key === key) return now
  if (now.pinnedBy === null) return { ...now, key, sqliteHome, overridden: true }
  throw new CodexError('index-moved', `${now.pinnedBy} now puts the index in ${now.sqliteHome}.`, [now.pinnedBy])
}

/** The arguments that point Codex at an index. A JSON string is a TOML string too. */
export function sqliteHomeArguments(folder: string): string[] {
  return ['-c', `sqlite_home=${JSON.stringify(folder)}`]
}

export function logFolderArguments(folder: string): string[] {
  return ['-c', `log_dir=${JSON.stringify(folder)}`]
}

async function isFolder(host: Host, path: string): Promise<boolean> {
  const found = await stat(host.outsidePath(path)).catch((error: unknown) => {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return null
    throw new CodexError('unreadable', messageOf(error), [path])
  })
  if (found && !found.isDirectory()) throw new CodexError('home-missing', `${path} is not a folder.`, [path])
  return found !== null
}
