import { accessSync, constants } from 'node:fs'
import { delimiter, join } from 'node:path'
import { runQuietly } from './programs.js'
import { SetUpError } from './runtime-folder.js'

/** Debian 13 and Ubuntu 24.04 renamed two of them. These bring in all else that Electron links to. */
export const ELECTRON_PACKAGES = ['libgtk-3-0t64 | libgtk-3-0', 'libasound2t64 | libasound2', 'libnss3', 'libgbm1']
const FONT_PACKAGE = 'fonts-dejavu-core'

/** @param {string} program */
export function isOnPath(program) {
  return (process.env.PATH ?? '').split(delimiter).some((folder) => {
    try {
      accessSync(join(folder, program), constants.X_OK)
      return true
    } catch {
      return false
    }
  })
}

/** Something that only the system's package manager can add. The message has the command for that. */
export class MissingPackages extends SetUpError {
  /**
   * @param {string[]} missing
   * @param {string[]} packages As Debian names them.
   */
  constructor(missing, packages) {
    const wanted = packages.join(', ')
    const sudo = process.getuid?.() === 0 ? '' : 'sudo '
    const advice = isOnPath('apt-get')
      ? `To install:\n\n  ${sudo}apt-get update && ${sudo}apt-get satisfy '${wanted}'\n`
      : `Install your system's packages for: ${wanted}`
    super(`This system lacks ${missing.join(', ')}. ${advice}`)
    this.packages = wanted
  }
}

/**
 * Throws unless the programs are on PATH.
 * @param {Record<string, string>} packageOf The Debian package of each program.
 */
export function requirePrograms(packageOf) {
  const missing = Object.entries(packageOf).filter(([program]) => !isOnPath(program))
  if (missing.length === 0) return
  throw new MissingPackages(
    missing.map(([program]) => program),
    missing.map(([, name]) => name),
  )
}

/**
 * Throws unless Linux has the libraries that an Electron executable links to.
 * @param {string} executable
 */
export async function requireLibraries(executable) {
  if (process.platform !== 'linux') return
  const linked = await runQuietly('ldd', [executable], { env: { ...process.env, LC_ALL: 'C' } })
  const missing = new Set(linked.match(/\S+(?= => not found)/g))
  if (missing.size > 0) throw new MissingPackages([...missing], [...ELECTRON_PACKAGES, FONT_PACKAGE])
}
