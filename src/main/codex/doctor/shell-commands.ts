// Commands that Tender shows and the user runs. Every word from outside is quoted for the user's shell.
import type { PlatformPath } from 'node:path'
import { quote, shellCommandLine, type ShellSyntax, syntaxOfShell } from '../../../shared/shell-quoting.ts'

/** On Windows itself a command is for PowerShell, which every installation has. */
export function syntaxOf(shell: string, path: PlatformPath): ShellSyntax {
  return path.sep === '/' ? syntaxOfShell(shell, path) : 'powershell'
}

/**
 * Moves `files` into the new folder `backup`, each with its `-wal` and `-shm`. A pattern finds those, as they come and
 * go with the last Codex. Run a second time, it stops at the folder, and so cannot replace what it first put there.
 */
export function setAsideCommand(files: string[], backup: string, syntax: ShellSyntax, path: PlatformPath): string {
  const quoted = (word: string): string => quote(word, syntax)
  if (syntax !== 'powershell') {
    const patterns = files.map((file) => `${quoted(file)}*`).join(' ')
    return `mkdir -p ${quoted(path.dirname(backup))} && mkdir ${quoted(backup)} && mv ${patterns} ${quoted(backup)}`
  }
  const moves = files.map(
    (file) =>
      `Get-ChildItem -LiteralPath ${quoted(path.dirname(file))} -Filter ${quoted(`${path.basename(file)}*`)} | ` +
      `Move-Item -Destination ${quoted(backup)}`,
  )
  return `if (New-Item -ItemType Directory -Path ${quoted(backup)}) { ${moves.join('; ')} }`
}

/** Deletes a file, or a folder with all that is in it. `path` is absolute, so it cannot be taken for an option. */
export function deleteCommand(path: string, syntax: ShellSyntax): string {
  const quoted = quote(path, syntax)
  return syntax === 'powershell' ? `Remove-Item -LiteralPath ${quoted} -Recurse -Force` : `rm -rf ${quoted}`
}

export function codexCommandLine(home: string, executable: string, args: string[], syntax: ShellSyntax): string {
  const words = shellCommandLine([executable, ...args], syntax)
  const value = quote(home, syntax)
  return syntax === 'powershell' ? `$env:CODEX_HOME = ${value}; & ${words}` : `CODEX_HOME=${value} ${words}`
}

export function tenderCommandLine(args: string[], syntax: ShellSyntax): string {
  return ['tender', ...args].map((word) => (/^[a-z-]+$/.test(word) ? word : quote(word, syntax))).join(' ')
}
