import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'

export interface Codex {
  name: 'current' | 'old'
  version: string
  /** The npm package's Node script: what a user has on PATH. */
  executable: string
  /** The native program that the script starts. */
  binary: string
}

const require = createRequire(import.meta.url)

const SYSTEMS: Partial<Record<NodeJS.Platform, string>> = { darwin: 'apple-darwin', win32: 'pc-windows-msvc' }
const TARGET = `${process.arch === 'arm64' ? 'aarch64' : 'x86_64'}-${SYSTEMS[process.platform] ?? 'unknown-linux-musl'}`

// Both packages want the name `codex` in node_modules/.bin, so neither is looked up there.
function installed(name: Codex['name'], packageName: string): Codex {
  const manifest = require.resolve(`${packageName}/package.json`)
  const native = createRequire(manifest).resolve(`@openai/codex-${process.platform}-${process.arch}/package.json`)
  return {
    name,
    version: (require(manifest) as { version: string }).version,
    executable: join(dirname(manifest), 'bin', 'codex.js'),
    binary: join(dirname(native), 'vendor', TARGET, 'bin', process.platform === 'win32' ? 'codex.exe' : 'codex'),
  }
}

export const currentCodex = installed('current', '@openai/codex')
export const oldCodex = installed('old', 'codex-old')

/** For `describe.each(codexVersions)('Codex $version', (codex) => …)`. */
export const codexVersions = [currentCodex, oldCodex]
