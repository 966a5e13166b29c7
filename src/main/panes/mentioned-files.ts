import { stat } from 'node:fs/promises'
import { fileURLToPath } from 'node:url'
import { isAnswering } from '../hosts/answering.ts'
import type { Host } from '../hosts/host.ts'
import { workingFolderOf } from '../hosts/working-folder.ts'
import { inDistro } from './dropped-paths.ts'
import type { PaneParts } from './pane-parts.ts'

/** The file that each path in a pane's text stands for, as an absolute path on the pane's host, or null. */
export async function findMentionedFiles(
  { host, process, saved, workspace }: PaneParts,
  paths: string[],
): Promise<(string | null)[]> {
  const pids = (await process?.pidsInFront()) ?? []
  const known = (await Promise.all(pids.map((pid) => workingFolderOf(host, pid)))).filter((folder) => folder !== null)
  const folders = known.length > 0 ? [...new Set(known)] : [saved.cwd || workspace.path]
  const home = await host.userHome()
  const kindOf = kindsOfPaths(host)
  return Promise.all(
    paths.map(async (path) => {
      for (const file of readingsOf(path, host, folders, home)) if ((await kindOf(file)) === 'file') return file
      return null
    }),
  )
}

/** The absolute paths that a mention may mean, the likeliest first. */
export function readingsOf(
  mention: string,
  host: Pick<Host, 'id' | 'path'>,
  folders: string[],
  home: string,
): string[] {
  const { path: paths } = host
  const isWindows = paths.sep === '\\'
  let path = mention.replace(isWindows ? /^~(?=[\\/])/ : /^~(?=\/)/, () => home)
  try {
    if (path.startsWith('file://')) path = fileURLToPath(path, { windows: isWindows })
  } catch {
    return []
  }
  if (host.id !== 'local') path = inDistro(path)
  // git puts these before the paths in a diff.
  const spellings = [...new Set([path, path.replace(/^[ab]\//, '')])]
  const readings = spellings.flatMap((spelling) => folders.map((folder) => paths.resolve(folder, spelling)))
  // Windows gives the user's credentials to any server that is named, so only the share that the pane is on is asked.
  const rootOf = (one: string): string => paths.parse(one).root.toLowerCase()
  return readings.filter((one) => !one.startsWith('\\\\') || folders.some((folder) => rootOf(folder) === rootOf(one)))
}

type Kind = 'file' | 'folder' | null

/** Looks paths up from the root down, each step once. A dead mount then costs one probe, however many paths lie on it. */
function kindsOfPaths(host: Host): (path: string) => Promise<Kind> {
  const known = new Map<string, Promise<Kind>>()
  async function lookUp(path: string): Promise<Kind> {
    const parent = host.path.dirname(path)
    if (parent !== path && (await kindOf(parent)) !== 'folder') return null
    const outside = host.outsidePath(path)
    if (!(await isAnswering(outside))) return null
    const stats = await stat(outside).catch(() => null)
    return stats?.isFile() ? 'file' : stats?.isDirectory() ? 'folder' : null
  }
  function kindOf(path: string): Promise<Kind> {
    const kind = known.get(path) ?? lookUp(path)
    known.set(path, kind)
    return kind
  }
  return kindOf
}
