import * as z from 'zod'
import { requireAnswer } from '../../hosts/answering.ts'
import type { Host } from '../../hosts/host.ts'
import { type ConfigLayer, readConfigFile } from './config-file.ts'
import { exists, textOfFile } from './host-files.ts'

const trustSchema = z.object({
  project_root_markers: z.array(z.string()).optional(),
  projects: z.record(z.string(), z.object({ trust_level: z.string().optional() })).optional(),
})

/**
 * Reads each trusted `.codex/config.toml` from the project's root down to `cwd`, the strongest last.
 * `below` are the layers that say where a project begins and which folders are trusted.
 */
export async function readProjectLayers(
  host: Host,
  cwd: string,
  home: string,
  below: ConfigLayer[],
): Promise<ConfigLayer[]> {
  const { join } = host.path
  await requireAnswer(host.outsidePath(cwd))
  const folders = foldersUpFrom(host, await host.realPath(cwd).catch(() => cwd))
  const layers = await Promise.all(folders.map((folder) => readConfigFile(host, join(folder, '.codex', 'config.toml'))))
  const matters = ({ base, sqliteHome, settings, problem }: ConfigLayer): boolean =>
    base !== home && (sqliteHome ?? settings.log_dir ?? problem) !== null
  if (!layers.some(matters)) return []

  const rules = below.flatMap(({ settings }) => trustSchema.safeParse(settings).data ?? [])
  const markers = rules.findLast((rule) => rule.project_root_markers)?.project_root_markers ?? ['.git']
  const keyOf = (folder: string): string => (host.path.sep === '\\' ? folder.toLowerCase() : folder)
  const levels = new Map(
    rules
      .flatMap(({ projects = {} }) => Object.entries(projects))
      .flatMap(([folder, { trust_level: level }]) => (level ? [[keyOf(folder), level] as const] : [])),
  )
  const rootAt = Math.max(0, await firstWith(host, folders, markers))
  const repository = await mainCheckout(host, folders)
  const isTrusted = (at: number): boolean =>
    [folders[at], folders[rootAt], repository].map((folder) => folder && levels.get(keyOf(folder))).find(Boolean) ===
    'trusted'
  return layers.filter((layer, at) => at <= rootAt && matters(layer) && isTrusted(at)).reverse()
}

function foldersUpFrom(host: Host, folder: string): string[] {
  const parent = host.path.dirname(folder)
  return parent === folder ? [folder] : [folder, ...foldersUpFrom(host, parent)]
}

/** The position of the first folder that holds one of `names`, or -1. */
async function firstWith(host: Host, folders: string[], names: string[]): Promise<number> {
  for (const [at, folder] of folders.entries()) {
    for (const name of names) {
      if (await exists({ host }, host.path.join(folder, name)).catch(() => false)) return at
    }
  }
  return -1
}

/** A worktree's repository, whose trust covers it. In a worktree, `.git` is a file that points into the repository. */
async function mainCheckout(host: Host, folders: string[]): Promise<string | undefined> {
  const checkout = folders[await firstWith(host, folders, ['.git'])]
  if (checkout === undefined) return undefined
  const pointer = await textOfFile({ host }, host.path.join(checkout, '.git'))
  const gitFolder = /^gitdir:\s*(.+)[\\/]worktrees[\\/][^\\/]+$/.exec(pointer.trim())?.[1]
  return gitFolder ? host.path.dirname(host.path.resolve(checkout, gitFolder)) : checkout
}
