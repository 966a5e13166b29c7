import type { Finding } from '../../../shared/findings.ts'
import * as words from '../../../shared/words/findings-history.ts'
import { DATABASES } from '../verdict.ts'
import type { HistoryFaults } from './conversation-files.ts'
import type { HistorySurvey } from './history-survey.ts'
import { type Look, setAside } from './look.ts'

/** Where the rows and the files differ. */
export async function checkRows(look: Look, survey: HistorySurvey): Promise<Finding[]> {
  const { host, path: root, sqliteHome } = look.home
  const { missing, stale, ghosts, shortened, huge } = survey
  const aside = (name: string) => setAside(look, [host.path.join(sqliteHome, name)])
  const pathsOf = (files: { path: string }[]): string[] => files.map(({ path }) => path)
  const findings: Finding[] = []
  if (missing.length > 0) findings.push(words.missingRows(pathsOf(missing)))
  if (stale.length > 0) {
    // Old Codex corrects a path when it lists the conversation. New Codex has no call that does.
    findings.push(words.stalePaths(pathsOf(stale), look.generation === 'old' ? null : await aside(DATABASES.index)))
  }
  if (ghosts.length > 0) findings.push(words.ghostRows(pathsOf(ghosts)))
  if (shortened.length > 0) findings.push(words.lostTails(shortened, await aside(DATABASES.transcripts)))
  if (huge[0]) {
    const paths = huge.map(({ path }) => host.path.join(root, path))
    findings.push(words.hugeConversations(paths, huge[0].bytes))
  }
  return findings
}

/** What is wrong within files. A full check looks at them all, and adds to those that the survey read whole. */
export async function checkFiles({ home }: Look, known: HistoryFaults['unreadable'], all: boolean): Promise<Finding[]> {
  const { host, reader } = home
  const found = all ? await reader.findFileFaults(host.outsidePath(home.path)) : { unreadable: [], orphans: [] }
  const pathOf = (file: string): string => host.path.join(home.path, file)
  const faults = new Map([...found.unreadable, ...known].map(({ file, fault }) => [pathOf(file), fault]))
  return [
    ...(faults.size > 0 ? [words.unreadableConversations(faults)] : []),
    ...(found.orphans.length > 0 ? [words.orphanedForks(found.orphans.map(pathOf))] : []),
  ]
}
