import { syntaxOfShell } from '../../shared/shell-quoting.ts'
import type { Command, Host } from '../hosts/host.ts'

/**
 * The command that has a shell run the user's own text, and exit with its status. The shell is not interactive, since a
 * profile may then ask a question or start another shell in its place.
 */
export function runningText(shell: Command, text: string, path: Host['path']): Command {
  const lines = text.split(/\r?\n/)
  const syntax = syntaxOfShell(shell.file, path)
  if (syntax === 'posix') return { ...shell, args: ['-c', lines.join('\n')] }
  // Windows PowerShell, unlike its successor, has no && or ||. A text with one is written as for cmd.
  const isForCmd = syntax === 'cmd' || (/\\powershell\.exe$/i.test(shell.file) && /\s(&&|\|\|)\s/.test(text))
  if (!isForCmd)
    return { ...shell, args: ['-NoLogo', '-EncodedCommand', Buffer.from(text, 'utf16le').toString('base64')] }
  // cmd does not undo the quoting of its arguments. So a first one pastes the text, unparsed, into the line of a second.
  return {
    ...shell,
    file: syntax === 'cmd' ? shell.file : 'cmd.exe',
    args: ['/d', '/v:on', '/c', '%ComSpec%', '/s', '/c', '!TENDER_SHELL_TEXT!'],
    env: { ...shell.env, TENDER_SHELL_TEXT: `"${lines.filter(Boolean).join(' & ')}"` },
  }
}
