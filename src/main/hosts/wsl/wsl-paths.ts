import { posix, win32 } from 'node:path'

/** Windows accepts either slash and any case, and writes `\\?\UNC\` in front of a long path. */
const SHARE = /^[\\/]{2}(?:\?[\\/]UNC[\\/])?(?:wsl\.localhost|wsl\$)[\\/]+([^\\/]+)(.*)$/is

const DRIVE = /^\/mnt\/([a-z])(?:\/(.*))?$/s

/** Null for a path that is in no distro. */
export function parseWslPath(path: string): { distro: string; path: string } | null {
  const [, distro, rest = ''] = SHARE.exec(path) ?? []
  return distro ? { distro, path: posix.resolve('/', rest.replaceAll('\\', '/')) } : null
}

/** The share refuses a Windows drive that the distro has mounted, so that is reached as the drive. */
export function windowsPath(distro: string, path: string): string {
  const [, drive, rest = ''] = DRIVE.exec(path) ?? []
  return drive ? win32.join(`${drive.toUpperCase()}:\\`, rest) : win32.join(`\\\\wsl.localhost\\${distro}\\`, path)
}

/**
 * A PATH without the folders that lie on Windows drives. WSL appends the PATH of Windows, whose `codex` is another
 * build and must not meet a distro's index.
 */
export function withoutDrives(searchPath: string): string {
  const folders = searchPath.split(':')
  return folders.filter((folder) => !DRIVE.test(folder)).join(':')
}
