import type { FileHolder } from '../../../shared/codex/findings.ts'
import type { ShellSyntax } from '../../../shared/shell-quoting.ts'
import type { Generation, WorkingCodex } from '../home/codex-cli.ts'
import type { AccountSettings } from '../home/config-layers.ts'
import type { Home } from '../home/home.ts'

/** What every check is given. */
export interface CheckContext {
  home: Home
  settings: AccountSettings
  syntax: ShellSyntax
  generation: Generation
  /** Null in a cheap check, and where Codex does not start. */
  codex: WorkingCodex | null
  /** Who has a file of the home's host open. */
  holdersOf(path: string): Promise<FileHolder[]>
}
