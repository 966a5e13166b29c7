import { mkdir, readdir, readFile } from 'node:fs/promises'
import { roleOf } from '../../../shared/codex/words/databases.ts'
import { pinnedText } from '../../../shared/codex/words/stand-by.ts'
import { messageOf } from '../../../shared/errors.ts'
import { randomId } from '../../process/identity.ts'
import { type Result, runChild } from '../../process/run-child.ts'
import type { Run } from '../../process/run.ts'
import { complaintIn } from '../home/codex-cli.ts'
import type { Layout } from '../home/database-layout.ts'
import { CodexError, describeExit, failureInOutput } from '../home/failure.ts'
import { type Home, locateHome, logFolderArguments, sqliteHomeArguments } from '../home/home.ts'
import { THREADS_QUERY } from '../index/compare-history.ts'
import { databasesIn } from '../index/databases.ts'
import { Threads } from '../index/threads.ts'
import { BACKFILL_QUERY } from '../index/verdict.ts'
import { type StandByRecord, StandByRecords } from './records.ts'

/** The files of a complete index with no conversation, by name. */
export type EmptyIndex = Map<string, Buffer>

/** SQLite makes a `-shm` file anew from the `-wal`. */
export const DATABASE_FILE = /^\w+\.sqlite(-wal)?$/

/** It takes a third of a second, unless a wrapper script has put another home in the place of the empty one. */
const LIMIT_MS = 30_000

/** The empty home has none of the user's settings. Nothing is left on that goes to the network or unpacks files. */
const MINIMAL_SETTINGS = [
  'skills.bundled.enabled=false',
  'analytics.enabled=false',
  'features.plugins=false',
  'features.apps=false',
].flatMap((setting) => ['-c', setting])

/** The status with which Codex rejects its arguments. */
const USAGE_ERROR = 2

/** What came of one start of Codex on an empty home. */
export interface EmptyStart {
  /** Null if Codex failed before it showed any. */
  layout: Layout | null
  /** Or why there is none that a stand-by could use. */
  index: EmptyIndex | Error
  result: Result
}

/**
 * Has Codex index an empty home, which gives a complete index in its own schema. On a real index that Codex would
 * write "complete" over unfinished work, so the home, the variable and the option all name the one new folder.
 */
export async function startOnEmptyHome(run: Run, home: Home, executable: string): Promise<EmptyStart> {
  // The folder is a stand-by in the making, so it lies on Codex's host, and is cleared up after a kill.
  const records = new StandByRecords(run, home)
  const record = await records.blank(randomId(), 0, { kind: 'making', owner: run.children.self })
  await records.write(record)
  return startIn(run, home, executable, record).finally(() => records.remove(record))
}

async function startIn(run: Run, home: Home, executable: string, { id, folder }: StandByRecord): Promise<EmptyStart> {
  const { host } = home
  await mkdir(host.outsidePath(folder), { recursive: true, mode: 0o700 })
  const env = { ...home.env, CODEX_HOME: folder, CODEX_SQLITE_HOME: folder }
  // Read afresh: the home may have been located before an administrator's file came.
  const { pinnedBy } = await locateHome({ host, env, path: folder, sqliteOverride: folder }, home)
  if (pinnedBy) throw new Error(pinnedText(pinnedBy))

  const logFolder = host.path.join(folder, 'log')
  const args = [...sqliteHomeArguments(folder), ...logFolderArguments(logFolder), ...MINIMAL_SETTINGS, 'app-server']
  const command = { file: executable, args, cwd: host.path.parse(folder).root, env }
  const spec = { host, command, subject: home.key, label: 'Making an empty index', standBy: id }
  const result = await runChild(run.children, spec, LIMIT_MS)
  const layout = await layoutIn(home, folder, logFolder, result)
  const start = (index: EmptyIndex | Error): EmptyStart => ({ layout, index, result })
  const threads = await Threads.in(home, folder).catch(() => null)
  if (threads === null || result.code !== 0) {
    const { kind, detail } = failureInOutput(`${result.stderr}\n${describeExit(result)}`)
    return start(new CodexError(kind, `Codex did not make a stand-by index. ${layout?.unknown ?? detail}`, [folder]))
  }
  if (layout?.unknown) return start(new Error(layout.unknown))
  if ((await threads.paths()).length > 0) {
    return start(new CodexError('wrong-home', `${executable} was given an empty home, and used another.`, [executable]))
  }
  const index: EmptyIndex = new Map()
  for (const from of layout?.inLogFolder.length ? [folder, logFolder] : [folder]) {
    for (const name of await readdir(host.outsidePath(from))) {
      if (DATABASE_FILE.test(name)) index.set(name, await readFile(host.outsidePath(host.path.join(from, name))))
    }
  }
  return start(index)
}

/** The index is the database that has Codex's table of the backfill, whatever it is called. */
async function layoutIn(home: Home, folder: string, logFolder: string, result: Result): Promise<Layout | null> {
  const [names, inLogFolder] = await Promise.all([databasesIn(home, folder), databasesIn(home, logFolder)])
  const layout = (index: string | null, unknown: string | null): Layout => ({
    index,
    others: [...names.filter((name) => name !== index), ...inLogFolder],
    inLogFolder,
    unknown,
  })
  // Any other failure, as in a distro with nothing that reads SQLite, says nothing about the tables.
  const missingFrom = (name: string, sql: string): Promise<string | null> =>
    home.reader.query(home.host.path.join(folder, name), sql).then(
      () => null,
      (error: unknown) => /no such (table|column).*/.exec(messageOf(error))?.[0] ?? null,
    )
  const likeliestFirst = names.toSorted((a, b) => Number(roleOf(b) === 'index') - Number(roleOf(a) === 'index'))
  for (const name of likeliestFirst) {
    if (await missingFrom(name, BACKFILL_QUERY)) continue
    const missing = await missingFrom(name, THREADS_QUERY)
    // A Codex that was cut short may have made only some of its databases and tables.
    if (result.code !== 0 && (missing || !result.timedOut)) return null
    return layout(name, missing && `This Codex's ${name} is not as Tender knows it: it has ${missing}.`)
  }
  if (result.code === USAGE_ERROR)
    return layout(null, `This Codex refuses Tender's call. It says: ${complaintIn(result)}`)
  return result.code === 0 ? layout(null, 'This Codex makes no index with the table that Tender reads.') : null
}
