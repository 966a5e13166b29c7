import { quote, syntaxOfShell } from '../../shared/shell-quoting.ts'
import type { Host } from '../hosts/host.ts'
import type { Hosts } from '../hosts/hosts.ts'

/** Dropped files as the pane's shell would need them typed. `shell` is the setting, and empty for the default. */
export function quoteDroppedPaths(
  paths: string[],
  hosts: Pick<Hosts, 'locate'>,
  host: Pick<Host, 'id' | 'path'>,
  shell: string,
): string {
  // A control character would act in the terminal before any shell saw the quotes.
  if (paths.some((path) => /[\x00-\x1f\x7f]/.test(path)))
    throw new Error('A file name with a control character cannot be typed safely.')
  if (host.id === 'local') return paths.map((path) => `${quote(path, syntaxOfShell(shell, host.path))} `).join('')
  return paths.map((path) => `${quote(hosts.locate(path).path.replace(/^([a-z]):\\.*/i, inDistro), 'posix')} `).join('')
}

/** Where WSL mounts a drive by default. */
function inDistro(path: string, drive: string): string {
  return `/mnt/${drive.toLowerCase()}${path.slice(2).replaceAll('\\', '/')}`
}
