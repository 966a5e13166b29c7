// The commands that Tender advises, for a run with `--home`. Without it they would act on the user's usual home.
import { codexCommandLine, syntaxOf, tenderCommandLine } from '../main/codex/doctor/shell-commands.ts'
import type { Home } from '../main/codex/home/home.ts'
import type { Host } from '../main/hosts/host.ts'
import type { ShellSyntax } from '../shared/shell-quoting.ts'

/** The words that are shared with the window name a command in quotes. */
const ADVISED_COMMAND = /"tender ((?:recover|doctor|codex)(?: [a-z-]+)*)"/g

/** A run has one command, and so at most one home. */
let named: { path: string; syntax: ShellSyntax } | null = null

export function noteNamedHome(local: Host, home: Home, typed: string): void {
  const syntax = syntaxOf(local.defaultShell(home.env).file, local.path)
  named = { path: home.host.id === 'local' ? home.path : typed, syntax }
}

/** Makes each command in a text act on the home that `--home` named. */
export function forNamedHome(text: string): string {
  if (!named) return text
  const { path, syntax } = named
  return text.replace(ADVISED_COMMAND, (_, command: string) => {
    const args = command.split(' ')
    return args[0] === 'codex'
      ? `"${codexCommandLine(path, 'tender', args, syntax)}"`
      : `"${tenderCommandLine([...args, '--home', path], syntax)}"`
  })
}
