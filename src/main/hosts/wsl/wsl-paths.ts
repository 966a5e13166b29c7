import { posix } from 'node:path'

/** Windows accepts either slash and any case, and writes `\\?\UNC\` in front of a long path. */
const SHARE = /^[\\/]{2}(?:\?[\\/]UNC[\\/])?(?:wsl\.localhost|wsl\$)[\\/]+([^\\/]+)(.*)$/is

/** Null for a path that is in no distro. */
export function parseWslPath(path: string): { distro: string; path: string } | null {
  const [, distro, rest = ''] = SHARE.exec(path) ?? []
  return distro ? { distro, path: posix.resolve('/', rest.replaceAll('\\', '/')) } : null
}
