// A repository's config can name programs, and can arrive in a downloaded archive. A look must run none of them.
import { ODD_FILTER_NAME } from '../../../shared/words/changes.ts'
import { fieldsOf, type Git, NO_PROGRAMS } from './git.ts'

export interface GitWithoutPrograms extends Git {
  /** The filters that are configured for a folder, and so are turned off. */
  filtersIn(cwd: string): Promise<string[]>
}

/**
 * A git that runs no filter either, not even the user's own: Git LFS stores a copy of each file that it is shown.
 * Make one for each look, as it reads a folder's config only once. Git does not read a submodule's config until it is
 * inside, so a command that compares working files also needs `--ignore-submodules=dirty`.
 */
export function withoutPrograms(git: Git): GitWithoutPrograms {
  const known = new Map<string, Promise<string[]>>()
  const filtersIn = (cwd: string): Promise<string[]> => {
    const names = known.get(cwd) ?? filterNames(git, cwd)
    known.set(cwd, names)
    return names
  }
  const filtersOff = async (cwd: string): Promise<string[]> => (await filtersIn(cwd)).flatMap(optionsAgainst)
  const guarded =
    <T>(run: (...call: Parameters<Git['output']>) => Promise<T>): typeof run =>
    async (cwd, args, purpose) =>
      run(cwd, args, {
        ...purpose,
        options: [...NO_PROGRAMS.options, ...(await filtersOff(cwd))],
        env: { ...purpose?.env, ...NO_PROGRAMS.env },
      })
  return {
    ...git,
    filtersIn,
    attempt: guarded(git.attempt),
    output: guarded(git.output),
    look: async (cwd, args) => git.look(cwd, [...(await filtersOff(cwd)), ...args]),
  }
}

/** Git lists the keys itself, so those of included files are among them. */
async function filterNames(git: Git, cwd: string): Promise<string[]> {
  const keys = fieldsOf(await git.look(cwd, ['config', '--list', '--name-only', '-z']))
  const names = keys.flatMap((key) => /^filter\.(.*)\.(?:clean|smudge|process|required)$/s.exec(key)?.[1] ?? [])
  if (names.some((name) => name.includes('\ufffd'))) throw new Error(ODD_FILTER_NAME)
  return [...new Set(names)]
}

function optionsAgainst(filter: string): string[] {
  const keys = ['clean', 'smudge', 'process', 'required'].map((key) => `filter.${filter}.${key}`)
  // `-c` ends the key at its first `=`. `--config-env` does not, but needs git 2.31, and a variable for the value.
  return keys.flatMap((key) => (filter.includes('=') ? [`--config-env=${key}=TENDER_EMPTY`] : ['-c', `${key}=`]))
}
