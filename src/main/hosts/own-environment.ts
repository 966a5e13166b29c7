// The user's environment, told apart from what Electron, an AppImage and Tender's own launchers have made of it.
import { readFileSync } from 'node:fs'
import type { Environment } from './host.ts'
import { parseVariables } from './variables.ts'

/** Electron deletes or rewrites these as it starts, so a launcher also passes each under this prefix. */
const NODE_VARIABLES = ['NODE_OPTIONS', 'NODE_EXTRA_CA_CERTS']
const CARRIED = 'TENDER_USER_'

/** Set by or for Electron, and wrong for any program that a pane starts. */
const ELECTRON_VARIABLES = ['ELECTRON_RUN_AS_NODE', 'CHROME_DESKTOP', 'ORIGINAL_XDG_CURRENT_DESKTOP', 'MallocNanoZone']

const APPIMAGE_VARIABLES = ['APPDIR', 'APPIMAGE', 'ARGV0', 'OWD']

/** The lists of folders in front of which an AppImage puts its own, and what it appends to one of them. */
const APPIMAGE_LISTS = ['PATH', 'LD_LIBRARY_PATH', 'XDG_DATA_DIRS', 'GSETTINGS_SCHEMA_DIR']
const APPIMAGE_DATA_FOLDERS = ':/usr/share/gnome:/usr/local/share/:/usr/share/'

const atLaunch = isElectronApp() && process.platform === 'linux' ? linuxLaunchEnvironment() : null

export function ownEnvironment(): Environment {
  return userEnvironmentOf(atLaunch ?? process.env, process.execPath)
}

/** The user's part of the environment of a Tender whose executable is `executable`. */
export function userEnvironmentOf(given: NodeJS.ProcessEnv, executable: string): Environment {
  const env = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)) as Environment
  for (const name of ELECTRON_VARIABLES) delete env[name]
  for (const name of NODE_VARIABLES) {
    const value = env[CARRIED + name] || env[name]
    delete env[CARRIED + name]
    // An empty one would hide that of the user's profile.
    if (value) env[name] = value
    else delete env[name]
  }
  if (env.APPDIR && executable.startsWith(`${env.APPDIR}/`)) removeAppImage(env, env.APPDIR)
  return env
}

/** The environment in which to start Tender's own executable. The user's options for Node are not meant for it. */
export function forOwnExecutable(users: Environment): Environment {
  const { NODE_OPTIONS: _options, ...env } = users
  for (const name of NODE_VARIABLES) if (users[name]) env[CARRIED + name] = users[name]
  return env
}

/**
 * Like `ownEnvironment`. An app that was opened from the Dock or the Start menu had no launcher to carry NODE_OPTIONS,
 * so the system is asked what Electron found there.
 */
export async function withSystemNodeOptions(ask: () => Promise<string | undefined>): Promise<Environment> {
  const wasRewritten = isElectronApp() && 'NODE_OPTIONS' in process.env && !process.env[`${CARRIED}NODE_OPTIONS`]
  const NODE_OPTIONS = wasRewritten && (await ask().catch(() => undefined))
  return { ...ownEnvironment(), ...(NODE_OPTIONS && { NODE_OPTIONS }) }
}

function isElectronApp(): boolean {
  return 'type' in process && process.type === 'browser'
}

function removeAppImage(env: Environment, root: string): void {
  for (const name of APPIMAGE_VARIABLES) delete env[name]
  for (const name of APPIMAGE_LISTS) {
    const folders = (env[name] ?? '').replace(APPIMAGE_DATA_FOLDERS, '').split(':')
    const list = folders.filter((folder) => !`${folder}/`.startsWith(`${root}/`)).join(':')
    if (list) env[name] = list
    else delete env[name]
  }
}

/**
 * What this process was started with. Chromium and GTK have added to `process.env` by now, and their `GDK_BACKEND`
 * cannot be told from the user's. Null if Chromium has used that memory for the title of the process.
 */
function linuxLaunchEnvironment(): Environment | null {
  const env = parseVariables(readFileSync('/proc/self/environ', 'utf8'))
  return env.PATH === process.env.PATH && env.HOME === process.env.HOME ? env : null
}
