import { join } from 'node:path'
import type { Installation } from '../main/app/installation.ts'
import type { StartChoices } from '../main/codex/home/config-layers.ts'
import type { Home } from '../main/codex/home/home.ts'
import { indexReaders } from '../main/codex/index/index-readers.ts'
import { newRecovery } from '../main/codex/new-recovery.ts'
import type { Recovery } from '../main/codex/recovery/recovery.ts'
import { loginEnvironments } from '../main/process/environments.ts'
import { openRun } from '../main/process/run.ts'
import type { Shutdown } from '../main/process/shutdown.ts'
import { dataFolder } from '../main/storage/data-folder.ts'
import { readUserState } from '../main/storage/user-state-file.ts'
import { type Log, messageOf } from '../shared/errors.ts'
import { SETTINGS_FILE, SETTINGS_FORMAT, settingsSchema } from '../shared/schemas/settings.ts'
import type { Settings } from '../shared/settings.ts'
import { storedFileWords } from '../shared/words/stored-files.ts'
import { forNamedHome, noteNamedHome } from './named-home.ts'
import { letGoWhenSuspended } from './suspension.ts'

export const EXIT = { success: 0, failed: 1, wrongCall: 2 }

/** What every command is given. A command resolves with its exit status, and the shutdown does the rest. */
export interface Context {
  installation: Installation
  shutdown: Shutdown
  /** Read once, when first asked for. */
  settings(): Promise<Settings>
}

export function newContext(installation: Installation, shutdown: Shutdown): Context {
  let settings: Promise<Settings> | undefined
  return { installation, shutdown, settings: () => (settings ??= readSettings()) }
}

export const logToStderr: Log = (message, error) => {
  console.error(forNamedHome(`tender: ${message}${error === undefined ? '' : `: ${messageOf(error)}`}`))
}

export async function readSettings(): Promise<Settings> {
  const path = join(dataFolder(), SETTINGS_FILE)
  const stored = await readUserState(path, SETTINGS_FORMAT)
  if ('cause' in stored) logToStderr(`Going on without the settings: ${stored.cause}`)
  if (stored.kind !== 'found') return settingsSchema.parse({})
  const { value, problems } = stored.value
  if (problems.length > 0) logToStderr(storedFileWords.inPart(path, problems))
  return value
}

export async function openRecovery(
  context: Context,
  { readOnly = false, progressAfter }: { readOnly?: boolean; progressAfter?: Promise<void> } = {},
): Promise<Recovery> {
  const { installation, shutdown } = context
  const [run, { codexPath }] = await Promise.all([
    openRun({ dataFolder: dataFolder(), log: logToStderr, readOnly, dataFolderIsOptional: true }),
    context.settings(),
  ])
  const recovery = newRecovery({
    run,
    readOnly,
    readers: indexReaders(installation, { progressAfter }),
    codexSearch: () => ({ setting: codexPath || null, beside: installation.codexBeside }),
  })
  if (!readOnly) {
    shutdown.cover(run)
    recovery.endWith(shutdown)
    letGoWhenSuspended(recovery)
  }
  return recovery
}

/** The options of each command that reports on a home. */
export type HomeOptions = { home?: string; json?: boolean }

export interface HomeChoice extends StartChoices {
  /** The argument of `--home`. */
  home?: string
}

/** Finds the home with the caller's environment alone. It starts no login shell. */
export async function locate(recovery: Recovery, { home, ...choices }: HomeChoice): Promise<Home> {
  const { hosts } = recovery.run
  const { host, path } = home === undefined ? { host: hosts.local, path: null } : hosts.locate(home)
  const found = await recovery.locate({ host, path, ...choices, env: await host.environment() })
  if (home !== undefined) noteNamedHome(recovery.run, found)
  return found
}

/** Like `locate`, for a command that starts Codex. The login shell's PATH is read only if the caller's lacks Codex. */
export async function locateForCodex(recovery: Recovery, choice: HomeChoice): Promise<Home> {
  const home = await locate(recovery, choice)
  const { host, env } = home
  if (env.TENDER_CODEX || (await host.which('codex', env))) return home
  const login = await loginEnvironments(recovery.run)(host)
  // Codex inherits this, so a virtualenv or a version manager of the caller's stays in front.
  const folders = [env.PATH, login.PATH].flatMap((path) => path?.split(host.path.delimiter) ?? [])
  return { ...home, env: { ...env, PATH: [...new Set(folders)].join(host.path.delimiter) } }
}
