import { stat } from 'node:fs/promises'
import type { FileHolder } from '../../../shared/codex/findings.ts'
import type { SetAside } from '../../../shared/codex/words/findings.ts'
import type { Home } from '../home/home.ts'
import type { Generation, WorkingCodex } from '../home/codex-cli.ts'
import type { Settings } from '../home/account-settings.ts'
import { setAsideCommand, type ShellSyntax } from './shell-commands.ts'

/** What every check is given. */
export interface Look {
  home: Home
  settings: Settings
  syntax: ShellSyntax
  generation: Generation
  /** Null in a cheap check, and where Codex does not start. */
  codex: WorkingCodex | null
  /** Who has a file of the home's host open. */
  holdersOf(path: string): Promise<FileHolder[]>
}

/** The command that moves `files`, which share a folder, into `db-backups`, and who has the first one open. */
export async function setAside({ home, syntax, holdersOf }: Look, files: string[]): Promise<SetAside> {
  const { host } = home
  const [first = ''] = files
  // The file's own date names the folder, so that the command is the same from check to check.
  const { mtime } = await stat(host.outsidePath(first))
  const name = `${host.path.parse(first).name}-${mtime.toISOString().replace(/[-:.]/g, '')}`
  const folder = host.path.dirname(first) === home.logFolder ? home.logFolder : home.sqliteHome
  const backup = host.path.join(folder, 'db-backups', name)
  return { command: setAsideCommand(files, backup, syntax, host.path), file: first, holders: await holdersOf(first) }
}
