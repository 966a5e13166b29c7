import { runQuietly } from '../launcher/programs.js'
import { isOnPath, MissingPackages, requirePrograms } from '../launcher/system-packages.js'

/**
 * Runs a step of the set-up. If it lacks system packages and this is root on Debian, installs them and runs it again.
 * Only the npm scripts do this. The `tender` command prints what to install.
 * @template T
 * @param {() => T | Promise<T>} step
 * @returns {Promise<T>}
 */
export async function installingPackages(step) {
  try {
    return await step()
  } catch (error) {
    if (!(error instanceof MissingPackages) || process.getuid?.() !== 0 || !isOnPath('apt-get')) throw error
    console.error(`Installing ${error.packages}…`)
    const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' }
    await runQuietly('apt-get', ['update'], { env })
    await runQuietly('apt-get', ['satisfy', '--yes', '--no-install-recommends', error.packages], { env })
    return step()
  }
}

/**
 * Makes sure that programs are on PATH.
 * @param {Record<string, string>} packageOf The Debian package of each program.
 */
export function ensurePrograms(packageOf) {
  return installingPackages(() => requirePrograms(packageOf))
}
