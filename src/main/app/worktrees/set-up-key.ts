// The `setUp` setting is keyed by the paths of repositories, as people type them.

import { nullIfMissing } from '../../../shared/errors.ts'
import { expandHome } from '../../../shared/paths.ts'
import { MAKING_WARNINGS, UNUSED_SET_UP } from '../../../shared/words/making.ts'
import type { Host } from '../../hosts/host.ts'
import type { Hosts } from '../../hosts/hosts.ts'
import { parseWslPath } from '../../hosts/wsl/wsl-paths.ts'
import { statOf } from '../../workspaces/worktrees/files.ts'
import { gitFolderNamedIn, standsFor } from '../../workspaces/worktrees/repository.ts'

export interface SetUpKey {
  /** Null if the repository has none. */
  key: string | null
  /** Without a key: one for each that can name no repository, since it may have been meant for this one. */
  warnings: string[]
}

type Verdict = 'matches' | 'other' | keyof typeof UNUSED_SET_UP

export async function findSetUpKey(hosts: Hosts, host: Host, repository: string, keys: string[]): Promise<SetUpKey> {
  if (keys.includes(repository)) return { key: repository, warnings: [] }
  // Nothing is known of a key on a mount that does not answer.
  const verdicts = await Promise.all(
    keys.map((key) => classifyKey(hosts, host, repository, key).catch((): Verdict => 'other')),
  )
  const matching = keys[verdicts.indexOf('matches')]
  if (matching !== undefined) return { key: matching, warnings: [] }
  const warnings = keys.flatMap((key, at) => {
    const verdict = verdicts[at] ?? 'other'
    return verdict === 'other' || verdict === 'matches' ? [] : MAKING_WARNINGS.unusedSetUp(key, UNUSED_SET_UP[verdict])
  })
  return { key: null, warnings }
}

async function classifyKey(hosts: Hosts, host: Host, repository: string, key: string): Promise<Verdict> {
  const isInWsl = parseWslPath(key) !== null
  if (isInWsl && hosts.locate(key).host !== host) return 'other'
  const typed = isInWsl ? hosts.locate(key).path : key.trim()
  const path = expandHome(typed, await host.userHome())
  if (!host.path.isAbsolute(path)) return hosts.local.path.isAbsolute(path) ? 'other' : 'relative'
  // On Windows, such a key may be for a repository in any WSL distro.
  const mayBeElsewhere = hosts.local.path.sep === '\\' && /^[/~]/.test(typed)

  const real = await host.realPath(path).catch(nullIfMissing)
  if (real === null) return mayBeElsewhere ? 'other' : 'missing'
  if (await standsFor(host, real, repository)) return 'matches'
  const gitFolder = await gitFolderNamedIn(host, real)
  // Only the git folder of a linked worktree has a `commondir`.
  const isTop = gitFolder
    ? !(await statOf(host, gitFolder, 'commondir'))
    : (await statOf(host, real, '.git')) || (await statOf(host, real, 'HEAD'))
  return isTop ? 'other' : 'notTop'
}
