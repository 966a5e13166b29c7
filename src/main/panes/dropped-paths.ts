import { quoteForPosix, quoteForPowerShell } from '../../shared/shell-quoting.ts'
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
  const name = host.path.parse(shell).name.toLowerCase()
  const quote = (path: string): string => {
    if (host.id !== 'local') return quoteForPosix(hosts.locate(path).path.replace(/^([a-z]):\\.*/i, inDistro))
    // A Windows path cannot hold a double quote. cmd expands %NAME% even between quotes.
    if (name === 'cmd') return `"${path.replaceAll('%', '"^%"')}"`
    const isPosix = host.path.sep === '/' ? !/^(pwsh|powershell)/.test(name) : /^(ba|z|fi)?sh$/.test(name)
    return isPosix ? quoteForPosix(path) : quoteForPowerShell(path)
  }
  return paths.map((path) => `${quote(path)} `).join('')
}

/** Where WSL mounts a drive by default. */
function inDistro(path: string, drive: string): string {
  return `/mnt/${drive.toLowerCase()}${path.slice(2).replaceAll('\\', '/')}`
}
