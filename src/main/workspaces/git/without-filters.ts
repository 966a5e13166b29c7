// A repository's config can name programs, and can arrive in a downloaded archive. Reading must run none of them.
import { ODD_FILTER_NAME } from '../../../shared/words/changes.ts'
import { type Git, settingsIn } from './git.ts'

export interface UnfilteredGit extends Git {
  /** The names of the filters that it leaves out. */
  filters: string[]
  /** The folder's whole config, with its keys as git lists them: sections and names in lower case. */
  settings: Map<string, string>
}

/**
 * A git that runs none of a folder's filters as of this call, not even the user's own: Git LFS stores a copy of each file
 * that it is shown. Git does not read a submodule's config until it is inside, so a command that compares working files
 * also needs `--ignore-submodules=dirty`.
 */
export async function withoutFilters(git: Git, cwd: string): Promise<UnfilteredGit> {
  // Git lists the keys itself, so those of included files are among them.
  const settings = new Map(settingsIn(await git.run(cwd, ['config', '--list', '-z'], { unrecorded: true })))
  const keys = [...settings.keys()]
  const names = keys.flatMap((key) => /^filter\.(.*)\.(?:clean|smudge|process|required)$/s.exec(key)?.[1] ?? [])
  if (names.some((name) => name.includes('\ufffd'))) throw new Error(ODD_FILTER_NAME)
  const filters = [...new Set(names)]
  return { ...git.with({ options: filters.flatMap(optionsAgainst) }), filters, settings }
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
