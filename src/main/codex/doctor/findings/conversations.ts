// The findings about single conversations: a file that is unreadable, missing, cut short or huge, or that has no row.
import type { FileFault, Finding } from '../../../../shared/codex/findings.ts'
import { agreeing, closeFirst } from '../../../../shared/codex/words/findings.ts'
import { SAFE } from '../../../../shared/codex/words/notice.ts'
import { conversations, size } from '../../../../shared/words/figures.ts'
import type { Home } from '../../home/home.ts'
import type { CheckContext } from '../check-context.ts'
import type { HistorySurvey } from '../survey/history-survey.ts'
import { finding, pathsOf, setAsideRemedy } from './finding.ts'

const FAULTS: Record<FileFault, string> = {
  empty: 'empty',
  zeros: 'filled with zero bytes',
  'byte-order-mark': 'saved with a byte order mark',
  'no-metadata': 'without a proper first line',
  'not-utf-8': 'not valid UTF-8',
  'no-access': 'impossible to open',
}

/** By absolute path. */
export interface FileFaults {
  faults: Map<string, FileFault>
  orphans: string[]
}

/** What is wrong within files: what the survey found in those that it read whole, and with `all`, at the ends of every one. */
export async function readFileFaults(home: Home, survey: HistorySurvey | null, all: boolean): Promise<FileFaults> {
  const { host, reader } = home
  const found = all ? await reader.findFileFaults(host.outsidePath(home.path)) : { unreadable: [], orphans: [] }
  const pathOf = (file: string): string => host.path.join(home.path, file)
  const unreadable = [...found.unreadable, ...(survey?.unreadable ?? [])]
  return {
    faults: new Map(unreadable.map(({ file, fault }) => [pathOf(file), fault])),
    orphans: found.orphans.map(pathOf),
  }
}

export function checkUnreadableConversations({ faults }: FileFaults): Finding | null {
  if (faults.size === 0) return null
  const causes = [...new Set(faults.values())].map((fault) => FAULTS[fault]).join(', or ')
  return finding('unreadable-conversation', {
    severity: 'warning',
    summary: `Codex cannot read ${conversations(faults.size)}. ${agreeing(faults.size, 'The file is', 'The files are')} ${causes}.`,
    advice:
      'Your other conversations are safe. Tender never changes such a file. Restore it from a backup, correct it in ' +
      'an editor, or move it out of the home.',
    paths: [...faults.keys()],
  })
}

export function checkMissingRows({ missing }: HistorySurvey): Finding | null {
  if (missing.length === 0) return null
  const paths = pathsOf(missing)
  return finding('missing-rows', {
    severity: 'warning',
    summary: `${conversations(paths.length)} ${agreeing(paths.length, 'is', 'are')} on the disk but not in Codex's index.`,
    advice: `${SAFE} Codex's picker may leave them out. Tender can have Codex add them, which changes no file.`,
    paths,
    remedy: { kind: 'automatic', label: 'Add to the index' },
  })
}

export function checkGhostRows({ ghosts }: HistorySurvey): Finding | null {
  if (ghosts.length === 0) return null
  const paths = pathsOf(ghosts)
  return finding('ghost-rows', {
    severity: 'info',
    summary: `Codex's index still has ${conversations(paths.length)} whose ${agreeing(paths.length, 'file is', 'files are')} gone.`,
    advice: 'Codex hides them, so nothing needs doing. To have one back, restore its file to the same place.',
    paths,
  })
}

export function checkOrphanedForks({ orphans: paths }: FileFaults): Finding | null {
  if (paths.length === 0) return null
  return finding('ghost-rows', {
    id: 'ghost-rows:forks',
    severity: 'warning',
    summary: `${conversations(paths.length)} ${agreeing(paths.length, 'goes', 'go')} on from a file that is gone.`,
    advice:
      'A fork or a rewind keeps its earlier turns in the original file. Codex lists these and cannot resume them, ' +
      'until that file is restored from a backup.',
    paths,
  })
}

export async function checkLostTails(context: CheckContext, survey: HistorySurvey): Promise<Finding | null> {
  const { shortened: paths, transcripts } = survey
  if (paths.length === 0 || !transcripts) return null
  const remedy = await setAsideRemedy(context, [transcripts])
  return finding('lost-tail', {
    severity: 'warning',
    summary: `${conversations(paths.length)} ${agreeing(paths.length, 'has lost its end', 'have lost their ends')}, as after a power cut.`,
    advice:
      'The earlier turns are safe. Codex would show turns that the model no longer has, and leave out your next one. ' +
      `${closeFirst(remedy.holders)}The command moves Codex's transcripts into db-backups. ` +
      'It makes each again from its file when you resume it.',
    paths,
    remedy,
  })
}

export function checkHugeConversations({ host, path: root }: Home, { huge }: HistorySurvey): Finding | null {
  if (!huge[0]) return null
  const largestBytes = huge[0].bytes
  const paths = huge.map(({ path }) => host.path.join(root, path))
  return finding('huge-conversation', {
    severity: 'info',
    summary: `${conversations(paths.length)} ${agreeing(paths.length, 'is very large, at', 'are very large, up to')} ${size(largestBytes)}.`,
    advice: `${SAFE} Resuming that one takes about ${size(largestBytes * 1.5)} of memory. A new conversation is lighter.`,
    paths,
  })
}
