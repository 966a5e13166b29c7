import type { Home } from '../../home/home.ts'
import { isGone, mapInBatches } from '../../home/host-files.ts'
import type { Comparison } from '../../index/compare-history.ts'

export interface ConversationFile {
  id: string
  /** Absolute, on the home's host. */
  path: string
}

/** Sorts the rows whose path is not that of a listed file into those that point elsewhere, and those with no file. */
export async function classifyUnmatchedRows(
  home: Home,
  rows: Comparison['unmatched'],
): Promise<{ stale: ConversationFile[]; ghosts: ConversationFile[] }> {
  const leadsTo = linkResolver(home)
  const stale: ConversationFile[] = []
  const ghosts: ConversationFile[] = []
  const classify = async ({ id, rowPath: path, file }: Comparison['unmatched'][number]): Promise<void> => {
    if (file !== null && (await leadsTo(path, file))) return
    // A file may have come or moved since the listing, or belong to another home that shares the index.
    const mayBeRight = file === null || path.startsWith(home.path + home.host.path.sep)
    if (mayBeRight && !((await isGone(home, path)) && (await isGone(home, `${path}.zst`)))) return
    const list = file === null ? ghosts : stale
    list.push({ id, path })
  }
  await mapInBatches(rows, classify)
  const byPath = (a: ConversationFile, b: ConversationFile): number => (a.path < b.path ? -1 : 1)
  return { stale: stale.sort(byPath), ghosts: ghosts.sort(byPath) }
}

/** Whether a row's path is another way to a file of the history, as when the home or `sessions` is a link. */
function linkResolver({ host, reader, path: root }: Home): (rowPath: string, file: string) => Promise<boolean> {
  const resolved = new Map<string, Promise<string>>()
  const realPath = (folder: string): Promise<string> => {
    const real = resolved.get(folder) ?? reader.realPath(folder)
    resolved.set(folder, real)
    return real
  }
  return async (rowPath, file) => {
    const [top = '', ...below] = file.replace(/\.zst$/, '').split('/')
    const ending = host.path.sep + host.path.join(...below)
    const path = rowPath.replace(/\.zst$/, '')
    if (!path.endsWith(ending)) return false
    return (await realPath(path.slice(0, -ending.length))) === (await realPath(host.path.join(root, top)))
  }
}
