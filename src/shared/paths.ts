// Paths of any host as text. Windows has many ways to write one path, and keeps a working folder as it
// was typed, so agents record them all. Its paths are told from others by their beginning.

const OF_WINDOWS = /^([a-z]:[\\/]|\\\\)/i

/** A path as a person would write it: without the mark of a long path, which cmd.exe refuses, and with backslashes. */
export function plainPath(path: string): string {
  if (!OF_WINDOWS.test(path)) return path
  return path
    .replaceAll('/', '\\')
    .replace(/^\\\\\?\\UNC\\/i, '\\\\')
    .replace(/^(?:\\\\\?\\)?([a-z]:)/i, (_, drive: string) => drive.toUpperCase())
}

/** The same for each way to write a path, and ends in a slash. Links are not followed. */
export function pathKey(path: string): string {
  const text = OF_WINDOWS.test(path) ? plainPath(path).toLowerCase().replaceAll('\\', '/') : path
  return text.endsWith('/') ? text : `${text}/`
}

/** Whether `path` is `folder`, or lies in it. */
export function isWithin(path: string, folder: string): boolean {
  return pathKey(path).startsWith(pathKey(folder))
}

/** Turns a leading `~/`, or `~` alone, into the user's home folder, as a shell would. */
export function expandHome(path: string, userHome: string): string {
  return /^~($|[\\/])/.test(path) ? userHome + path.slice(1) : path
}

/** A path for a line of its own. One with a control character is quoted. */
export function pathText(path: string): string {
  return /\p{Cc}/u.test(path) ? JSON.stringify(path) : path
}
