import type { FileFault, Finding } from '../../../../shared/codex/findings.ts'
import { agreeing } from '../../../../shared/codex/words/findings.ts'
import { conversations } from '../../../../shared/words/figures.ts'
import type { Home } from '../../home/home.ts'
import type { HistorySurvey } from '../survey/history-survey.ts'
import { finding } from './finding.ts'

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
