import { join } from 'node:path'
import { type Log, messageOf } from '../shared/errors.ts'
import { SETTINGS_FILE, SETTINGS_FORMAT } from '../shared/settings.ts'
import type { Home } from '../main/codex/home.ts'
import { indexReaders } from '../main/codex/index-readers.ts'
import { dataFolder } from '../main/storage/data-folder.ts'
import type { Installation } from '../main/process/installation.ts'
import { loginEnvironment } from '../main/process/login-environment.ts'
import { openRun } from '../main/process/run.ts'
import type { Shutdown } from '../main/process/shutdown.ts'
import { readStored } from '../main/storage/stored-file.ts'
import { Recovery } from '../main/recovery/recovery.ts'

export const EXIT = { success: 0, failed: 1, wrongCall: 2 }

/** What every command is given. A command resolves with its exit status, and the shutdown does the rest. */
export interface Context {
  installation: Installation
  shutdown: Shutdown
}

export const logToStderr: Log = (message, error) => {
  console.error(`tender: ${message}${error === undefined ? '' : `: ${messageOf(error)}`}`)
}

export async function openRecovery({ installation, shutdown }: Context, { readOnly = false } = {}): Promise<Recovery> {
  const folder = dataFolder()
  const [run, settings] = await Promise.all([
    openRun({ dataFolder: folder, log: logToStderr, readOnly }),
    readStored(join(folder, SETTINGS_FILE), SETTINGS_FORMAT),
  ])
  if ('cause' in settings) logToStderr(`Going on without the settings: ${settings.cause}`)
  const setting = (settings.kind === 'found' && settings.value.codexPath) || null
  const recovery = new Recovery({
    run,
    readers: indexReaders(installation),
    codexSearch: () => ({ setting, beside: installation.codexBeside }),
  })
  if (!readOnly) {
    shutdown.cover(run)
    recovery.endWith(shutdown)
  }
  return recovery
}

export interface HomeChoice {
  /** The argument of `--home`. */
  home?: string
  sqliteOverride?: string
}

/** Starts nothing, so the environment is the caller's alone. */
export async function locate(recovery: Recovery, { home, sqliteOverride }: HomeChoice): Promise<Home> {
  const { hosts } = recovery.run
  const { host, path } = home === undefined ? { host: hosts.local, path: null } : hosts.locate(home)
  return recovery.locate({ host, path, sqliteOverride, env: await host.environment() })
}

/** For a command that starts Codex. The caller's PATH is usually the login's already, and asking costs a shell. */
export async function locateForCodex(recovery: Recovery, choice: HomeChoice): Promise<Home> {
  const home = await locate(recovery, choice)
  const { host, env } = home
  if (env.TENDER_CODEX || (await host.which('codex', env))) return home
  const { PATH = env.PATH ?? '' } = await loginEnvironment(recovery.run.children, host, logToStderr)
  return { ...home, env: { ...env, PATH } }
}
