// A repository's config can name programs, and can arrive in a downloaded archive. Reading must run none of them.
import { ODD_FILTER_NAME } from '../../../shared/words/changes.ts'
import { fieldsOf, type Git } from './git.ts'

/**
 * A git that runs none of a folder's filters, not even the user's own: Git LFS stores a copy of each file that it is
 * shown. `filters` are their names as of this call, and `keys` all of the config's.
 * Git does not read a submodule's config until it is inside, so a
 * command that compares working files also needs `--ignore-submodules=dirty`.
 */
export async function withoutFilters(git: Git, cwd: string): Promise<Git & { filters: string[]; keys: string[] }> {
  // Git lists the keys itself, so those of included files are among them.
  const keys = fieldsOf(await git.run(cwd, ['config', '--list', '--name-only', '-z'], { unrecorded: true }))
  const names = keys.flatMap((key) => /^filter\.(.*)\.(?:clean|smudge|process|required)$/s.exec(key)?.[1] ?? [])
  if (names.some((name) => name.includes('\ufffd'))) throw new Error(ODD_FILTER_NAME)
  const filters = [...new Set(names)]
  return { ...git.with({ options: filters.flatMap(optionsAgainst) }), filters, keys }
}

function optionsAgainst(filter: string): string[] {
  const keys = ['clean', 'smudge', 'process', 'required'].map((key) => `filter.${filter}.${key}`)
  return keys.flatMap((key) => againstSetting(key))
}

/** Git's options that replace a setting with the value of a variable, or else with an empty one. */
export function againstSetting(key: string, variable?: string): string[] {
  // `-c` ends the key at its first `=`. `--config-env` does not, but needs git 2.31, and a variable for the value.
  return variable || key.includes('=') ? [`--config-env=${key}=${variable ?? 'TENDER_EMPTY'}`] : ['-c', `${key}=`]
}
