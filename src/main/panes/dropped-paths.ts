import { quote, syntaxOfShell } from '../../shared/shell-quoting.ts'
import type { Host } from '../hosts/host.ts'
import type { Hosts } from '../hosts/hosts.ts'

const PICTURE = /\.(png|jpe?g|gif|webp)$/i

/** Dropped files as they would have to be typed, each with a space after it. `shell` is the setting, and empty for the default. */
export function quoteDroppedPaths(
  paths: string[],
  hosts: Pick<Hosts, 'locate'>,
  host: Pick<Host, 'id' | 'path'>,
  shell: string,
  isForAgent = false,
): string[] {
  // A control character would act in the terminal before any shell saw the quotes.
  if (paths.some((path) => /[\x00-\x1f\x7f]/.test(path)))
    throw new Error('A file name with a control character cannot be typed safely.')
  const isLocal = host.id === 'local'
  const syntax = isLocal ? syntaxOfShell(shell, host.path) : 'posix'
  return paths
    .map((path) => (isLocal ? path : inDistro(hosts.locate(path).path)))
    .map((path) => `${isForAgent && PICTURE.test(path) ? quoteForAgent(path, host) : quote(path, syntax)} `)
}

/** Agents undo only the quoting that each system's own terminal gives a dropped file. */
function quoteForAgent(path: string, host: Pick<Host, 'path'>): string {
  return host.path.sep === '\\' ? `"${path}"` : path.replace(/[^\w/.\u0080-\uffff-]/g, '\\$&')
}

/** A path on a Windows drive, where WSL mounts that by default. Any other path stays as it is. */
export function inDistro(path: string): string {
  return /^[a-z]:\\/i.test(path) ? `/mnt/${path.charAt(0).toLowerCase()}${path.slice(2).replaceAll('\\', '/')}` : path
}
