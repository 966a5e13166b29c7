import which from 'which'
import type { Environment } from './host.ts'

/** Set by or for Electron, and wrong for any program that a pane starts. */
const ELECTRON_VARIABLES = new Set(['ELECTRON_RUN_AS_NODE', 'CHROME_DESKTOP', 'ORIGINAL_XDG_CURRENT_DESKTOP'])

export async function ownEnvironment(): Promise<Environment> {
  const env: Environment = {}
  for (const [name, value] of Object.entries(process.env)) {
    if (value !== undefined && !ELECTRON_VARIABLES.has(name)) env[name] = value
  }
  return env
}

export function findExecutable(name: string, env: Environment): Promise<string | null> {
  // `which` takes an empty path to mean this process's own.
  return which(name, { path: env.PATH || '/nonexistent', nothrow: true })
}
