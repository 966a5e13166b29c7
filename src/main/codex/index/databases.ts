// Finds a home's databases, by the layout of the Codex that would start on it.
import { isInterrupted, type Verdict } from '../../../shared/codex/index-status.ts'
import { byNumber, type DatabaseRole, familyOf, latestOf, roleOf } from '../../../shared/codex/words/databases.ts'
import { DATABASE_NAME, type Layout } from '../home/database-layout.ts'
import type { Home } from '../home/home.ts'
import { namesInFolder } from '../home/host-files.ts'

export interface Database {
  role: DatabaseRole
  path: string
}

/** The databases of the Codex that would start on this home now, the index first. They need not exist. */
export async function databasesOf(home: Home): Promise<Database[]> {
  const { host, sqliteHome, logFolder } = home
  const [answer, present] = await Promise.all([home.builds.answerFor(home), databasesIn(home, sqliteHome)])
  const layout = answer.kind === 'shown' ? answer.layout : await layoutOfFiles(home, present)
  const shown = [...(layout.index ? [layout.index] : []), ...layout.others]
  // Codex makes the transcripts and the second database of memories only when it needs them.
  const madeLater = latestOfEachFamily(present).filter(
    (name) => roleOf(name) !== 'index' && roleOf(name) !== 'other' && !shown.map(familyOf).includes(familyOf(name)),
  )
  return [...shown, ...madeLater].map((name) => ({
    role: name === layout.index ? 'index' : roleOf(name),
    path: host.path.join(logFolder && layout.inLogFolder.includes(name) ? logFolder : sqliteHome, name),
  }))
}

export async function databaseOf(home: Home, role: DatabaseRole): Promise<string | null> {
  return (await databasesOf(home)).find((database) => database.role === role)?.path ?? null
}

/** Reads the index that Codex would open now. One of which Tender cannot be sure is never `ready`. Never rejects. */
export async function inspectIndex(home: Home): Promise<Verdict> {
  const { reader, sqliteHome } = home
  const answer = await home.builds.answerFor(home)
  const layout = answer.kind === 'shown' ? answer.layout : null
  if (layout?.index === null) return { state: 'unsupported', database: null, cause: layout.unknown ?? '' }
  const verdict = await reader.inspect(sqliteHome, layout?.index)
  if (verdict.state !== 'ready') return verdict
  const cause = layout ? layout.unknown : answer.kind === 'failed' ? answer.cause : await unfinishedBeside(home)
  return cause === null ? verdict : { state: 'unsupported', database: verdict.database, cause }
}

/** The names of the indexes in a home's SQLite folder, of whichever builds. */
export async function indexesIn(home: Home): Promise<string[]> {
  return (await databasesIn(home, home.sqliteHome)).filter((name) => roleOf(name) === 'index')
}

/** Until Codex has been asked, any index in the folder may be the one that it opens. */
async function unfinishedBeside(home: Home): Promise<string | null> {
  const names = await indexesIn(home)
  for (const name of names.filter((other) => other !== latestOf(names, 'index'))) {
    if (!isInterrupted(await home.reader.inspect(home.sqliteHome, name))) continue
    return `Of ${names.join(' and ')}, ${name} is unfinished, and Codex has not been asked which it uses. "tender doctor" asks it.`
  }
  return null
}

/** What a home's own files suggest, where Codex has not been asked. */
async function layoutOfFiles(home: Home, present: string[]): Promise<Layout> {
  const log = home.logFolder && latestOf(await databasesIn(home, home.logFolder), 'logs')
  return { index: latestOf(present, 'index'), others: log ? [log] : [], inLogFolder: log ? [log] : [], unknown: null }
}

function latestOfEachFamily(names: string[]): string[] {
  return [...new Map(names.map((name) => [familyOf(name), name])).values()]
}

/** The names of the databases in a folder, the lower number first. None if it cannot be listed. */
export async function databasesIn(home: Pick<Home, 'host'>, folder: string): Promise<string[]> {
  return (await namesInFolder(home, folder)).filter((name) => DATABASE_NAME.test(name)).sort(byNumber)
}
