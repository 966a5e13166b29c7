import type { FileFault, Finding } from '../../../shared/codex/findings.ts'
import * as words from '../../../shared/codex/words/findings-history.ts'
import { idsInName } from '../index/history.ts'
import type { HistoryFaults } from '../index/conversation-files.ts'
import type { HistorySurvey } from './history-survey.ts'
import { type Look, setAside } from './look.ts'

interface FileFaults {
  findings: Finding[]
  /** By path. */
  faults: Map<string, FileFault>
}

/** Where the rows and the files differ. Codex cannot correct the row of an `unreadable` file, which has its own finding. */
export async function checkRows(
  look: Look,
  survey: HistorySurvey,
  unreadable: FileFaults['faults'],
): Promise<Finding[]> {
  const { host, path: root } = look.home
  const { index, transcripts, missing, ghosts, shortened, huge } = survey
  // By id, since a stale row has another path than its file.
  const unreadableIds = new Set([...unreadable.keys()].map((path) => idsInName(host.path.basename(path))[0]))
  const stale = survey.stale.filter(({ id }) => !unreadableIds.has(id))
  const pathsOf = (files: { path: string }[]): string[] => files.map(({ path }) => path)
  const findings: Finding[] = []
  if (missing.length > 0) findings.push(words.missingRows(pathsOf(missing)))
  if (stale.length > 0) {
    // Old Codex corrects a path when it lists the conversation. New Codex has no call that does.
    findings.push(words.stalePaths(pathsOf(stale), look.generation === 'old' ? null : await setAside(look, [index])))
  }
  if (ghosts.length > 0) findings.push(words.ghostRows(pathsOf(ghosts)))
  if (shortened.length > 0 && transcripts)
    findings.push(words.lostTails(shortened, await setAside(look, [transcripts])))
  if (huge[0]) {
    const paths = huge.map(({ path }) => host.path.join(root, path))
    findings.push(words.hugeConversations(paths, huge[0].bytes))
  }
  return findings
}

/** What is wrong within files. A full check looks at them all, and adds to those that the survey read whole. */
export async function checkFiles(
  { home }: Look,
  known: HistoryFaults['unreadable'],
  all: boolean,
): Promise<FileFaults> {
  const { host, reader } = home
  const found = all ? await reader.findFileFaults(host.outsidePath(home.path)) : { unreadable: [], orphans: [] }
  const pathOf = (file: string): string => host.path.join(home.path, file)
  const faults = new Map([...found.unreadable, ...known].map(({ file, fault }) => [pathOf(file), fault]))
  const findings = [
    ...(faults.size > 0 ? [words.unreadableConversations(faults)] : []),
    ...(found.orphans.length > 0 ? [words.orphanedForks(found.orphans.map(pathOf))] : []),
  ]
  return { findings, faults }
}
