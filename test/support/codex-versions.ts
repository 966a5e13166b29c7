import { join } from 'node:path'
import project from '../../package.json' with { type: 'json' }
import testPrograms from '../programs/package.json' with { type: 'json' }

export interface Codex {
  name: 'current' | 'old'
  version: string
  /** The npm package's Node script: what a user has on PATH. */
  executable: string
  /** The native program that the script starts. */
  binary: string
}

const SYSTEMS: Partial<Record<NodeJS.Platform, string>> = { darwin: 'apple-darwin', win32: 'pc-windows-msvc' }
const TARGET = `${process.arch === 'arm64' ? 'aarch64' : 'x86_64'}-${SYSTEMS[process.platform] ?? 'unknown-linux-musl'}`

/** Reads nothing, so that the demo can import this file where the tests' own programs are not installed. */
function installedIn(folder: string, name: Codex['name'], version: string): Codex {
  const packages = join(import.meta.dirname, folder, 'node_modules', '@openai')
  const native = join(packages, `codex-${process.platform}-${process.arch}`, 'vendor', TARGET, 'bin')
  return {
    name,
    version,
    executable: join(packages, 'codex', 'bin', 'codex.js'),
    binary: join(native, process.platform === 'win32' ? 'codex.exe' : 'codex'),
  }
}

export const currentCodex = installedIn('../..', 'current', project.devDependencies['@openai/codex'])
export const oldCodex = installedIn('../programs', 'old', testPrograms.dependencies['@openai/codex'])

/** For `describe.each(codexVersions)('Codex $version', (codex) => …)`. */
export const codexVersions = [currentCodex, oldCodex]
