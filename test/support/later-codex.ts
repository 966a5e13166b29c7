import { chmodSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { type Codex, currentCodex } from './codex-versions.ts'
import { tempFolder } from './temp-folder.ts'

export const LATER_INDEX = 'state_6.sqlite'

/**
 * Real Codex with the name of its index raised, which stands for a later version. It is a copy of 300 MB, so make it once
 * for a file of tests. macOS would refuse it for its signature, so it is for the slow tier.
 */
export function laterCodex(): Codex {
  const bytes = readFileSync(currentCodex.binary)
  for (let at = 0; (at = bytes.indexOf('state_5.sqlite', at)) >= 0;) bytes.write(LATER_INDEX, at)
  const binary = join(tempFolder(), 'codex')
  writeFileSync(binary, bytes)
  chmodSync(binary, 0o755)
  return { ...currentCodex, executable: binary, binary }
}
