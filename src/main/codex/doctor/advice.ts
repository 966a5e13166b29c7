import type { Run } from '../../process/run.ts'
import type { Home } from '../home/home.ts'
import { codexCommandLine, syntaxOf, tenderCommandLine } from './shell-commands.ts'

/** The shared words name a command in quotes. */
const ADVISED_COMMAND = /"tender ((?:recover|doctor|codex)(?: [a-z-]+)*)"/g

/** Makes each command that a text advises act on this home. As it stands, it would act on the shell's. */
export function adviceFor({ hosts: { local } }: Run, home: Home, text: string): string {
  const syntax = syntaxOf(local.defaultShell(home.env).file, local.path)
  const path = home.host.id === local.id ? home.path : home.host.outsidePath(home.path)
  return text.replace(ADVISED_COMMAND, (_, command: string) => {
    const args = command.split(' ')
    return args[0] === 'codex'
      ? `"${codexCommandLine(path, 'tender', args, syntax)}"`
      : `"${tenderCommandLine([...args, '--home', path], syntax)}"`
  })
}
