import type { Finding } from '../findings.ts'
import { conversations } from '../../words/figures.ts'
import { agreeing, finding } from './findings.ts'
import { SAFE } from '../../words/notice.ts'

type Hidden = Pick<Finding, 'count' | 'conversations'>

export function unlisted(hidden: Hidden, paths: string[], fixable: boolean): Finding {
  return finding('unlisted', {
    ...hidden,
    severity: fixable ? 'warning' : 'info',
    summary: `Codex's picker leaves out ${conversations(hidden.count)} with no preview.`,
    advice: `${SAFE} Each resumes by its id.${fixable ? ' Tender can have Codex list those without a goal, which changes no file.' : ''}`,
    paths,
    remedy: fixable ? { kind: 'automatic', label: 'Add to the picker' } : { kind: 'none' },
  })
}

export function movedProjects(hidden: Hidden, folders: string[]): Finding {
  return finding('moved-project', {
    ...hidden,
    severity: 'info',
    summary: `${conversations(hidden.count)} took place in ${agreeing(folders.length, 'a folder that is', 'folders that are')} gone.`,
    advice:
      `${SAFE} Codex's picker shows them only with "codex resume --all". ` +
      'Resume one in the new folder and it belongs there, dated today.',
    paths: folders,
  })
}

interface Providers {
  names: string[]
  current: string
  /** Whether this Codex lists them, and fails only on opening one. */
  areListed: boolean
  areAll: boolean
}

export function otherProviders(hidden: Hidden, { names, current, areListed, areAll }: Providers): Finding {
  const which = `${conversations(hidden.count)} of the model ${agreeing(names.length, 'provider', 'providers')} ${names.join(', ')}`
  return finding('other-provider', {
    ...hidden,
    severity: areAll ? 'warning' : 'info',
    summary: areListed
      ? `Codex cannot resume ${which}, which config.toml no longer has.`
      : `Codex's picker leaves out ${which}, because it now uses ${current}.`,
    advice: `${SAFE} One resumes by its id while config.toml has its provider. Otherwise a fork goes on with ${current}.`,
  })
}
