import { createHash } from 'node:crypto'
import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises'
import type { StartPlace } from '../hand-over.ts'

/** Names the project that a folder in `tmp/` is for. Gemini CLI takes up any folder that has its project's. */
export const PROJECT_MARKER = '.project_root'

/** The one folder outside a project that Gemini CLI reads with no question. It is made if Gemini CLI has not run there yet. */
export async function projectFolder(account: string, { host, cwd }: StartPlace): Promise<string> {
  const path = (...names: string[]): string => host.path.join(account, 'tmp', ...names)
  const real = await host.realPath(cwd)
  // On Windows it writes a project's path in small letters.
  const project = host.path.sep === '\\' ? real.toLowerCase() : real
  for (const name of await readdir(host.outsidePath(path())).catch(() => [])) {
    const owner = await readFile(host.outsidePath(path(name, PROJECT_MARKER)), 'utf8').catch(() => '')
    if (owner.trim() === project) return path(name)
  }
  const name = `project-${createHash('sha256').update(project).digest('hex').slice(0, 12)}`
  await mkdir(host.outsidePath(path(name)), { recursive: true })
  await writeFile(host.outsidePath(path(name, PROJECT_MARKER)), project)
  return path(name)
}
