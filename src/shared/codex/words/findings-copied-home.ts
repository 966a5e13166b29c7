import type { Finding } from '../findings.ts'
import { conversations } from '../../words/figures.ts'
import { closeFirst, finding, type SetAside, setAsideRemedy } from './findings.ts'
import { AFTER_NEW_INDEX } from './findings-storage.ts'
import { SAFE } from '../../words/notice.ts'

export function copiedHomeText(original: string, count: number): string {
  return `This home is a copy of ${original}, and Codex would write new turns of ${conversations(count)} there.`
}

export const NOT_STARTED_ON_COPY = 'Codex was not started, because it could write into another home.'

/** `paths` are in the original. `own-index` is for a copy that uses the original's index. */
export function copiedHome(original: string, paths: string[], cure: SetAside | 'correct' | 'own-index'): Finding {
  const parts = { severity: 'error', summary: copiedHomeText(original, paths.length), paths } as const
  if (cure === 'own-index') {
    const advice = `${SAFE} Both homes use one index. Give this one its own: remove or change sqlite_home in its config.toml, or CODEX_SQLITE_HOME.`
    return finding('stale-paths', { ...parts, advice })
  }
  if (cure === 'correct') {
    const advice = `${SAFE} Tender can have Codex correct this home's index, which changes no file.`
    return finding('stale-paths', { ...parts, advice, remedy: { kind: 'automatic', label: 'Correct the index' } })
  }
  const advice = `${SAFE} ${closeFirst(cure.holders)}The command moves this home's index into db-backups. ${AFTER_NEW_INDEX}`
  return finding('stale-paths', { ...parts, advice, remedy: setAsideRemedy(cure) })
}
