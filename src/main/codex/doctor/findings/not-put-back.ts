import type { Finding } from '../../../../shared/codex/findings.ts'
import type { Run } from '../../../process/run.ts'
import type { Home } from '../../home/home.ts'
import { finishedStandBys } from '../../stand-by/in-use.ts'
import { finding } from './finding.ts'

export const STAND_BY_NOT_BACK = finding('not-put-back', {
  id: 'not-put-back:stand-by',
  severity: 'warning',
  summary: "Work from a stand-by could not be brought into Codex's index.",
  advice: 'Tender has kept the stand-by. Mend the cause that it printed, and run this command again.',
})

export const LABELS_NOT_BACK = finding('not-put-back', {
  id: 'not-put-back:labels',
  severity: 'warning',
  summary: 'Some names, pins or goals could not be read, or could not be put back.',
  advice: 'Tender has kept any copy that it had. Mend the cause that it printed, and run this command again.',
})

/** Adds a finding for finished stand-bys, on a ready index. The app hands such work back by itself. */
export async function withStandBysLeft(run: Run, home: Home, findings: Finding[]): Promise<Finding[]> {
  if (findings.some(({ kind }) => kind === 'index-not-ready')) return findings
  // The check has reported records that cannot be read.
  const folders = (await finishedStandBys(run, home).catch(() => [])).map(({ folder }) => folder)
  const left = finding('not-put-back', {
    id: 'not-put-back:stand-by',
    severity: 'warning',
    summary: "Work from a stand-by is not in Codex's index yet.",
    advice: "Until it is, Codex's picker may lack its conversations, names and pins.",
    paths: folders,
    remedy: { kind: 'automatic', label: 'Bring it in' },
  })
  return folders.length > 0 ? [...findings, left] : findings
}
