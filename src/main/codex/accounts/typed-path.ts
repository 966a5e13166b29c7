import { HOME_ERRORS } from '../../../shared/codex/words/homes.ts'
import type { Host } from '../../hosts/host.ts'
import type { Run } from '../../process/run.ts'

/** The host and the full path of a folder as the user typed or pasted it. Throws if it names none. */
export async function resolveTypedPath({ hosts }: Run, typedPath: string): Promise<{ host: Host; path: string }> {
  // Windows puts quotes around a path that it copies.
  const typed = typedPath.trim().replace(/^"(.*)"$/, '$1')
  if (typed === '') throw new Error(HOME_ERRORS.noPath)
  const { host, path } = hosts.locate(typed)
  const expanded = /^~($|[\\/])/.test(path) ? host.path.join(await host.userHome(), path.slice(1)) : path
  if (!host.path.isAbsolute(expanded)) throw new Error(HOME_ERRORS.notAbsolute(typed))
  return { host, path: expanded }
}
