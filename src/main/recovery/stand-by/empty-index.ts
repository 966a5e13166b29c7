import { mkdir, readdir, readFile } from 'node:fs/promises'
import { pinnedText } from '../../../shared/words/stand-by.ts'
import { describeExit } from '../../codex/app-server.ts'
import { CodexError, failureInOutput } from '../../codex/failure.ts'
import { sqliteHomeArguments } from '../../codex/home.ts'
import { Threads } from '../../codex/threads.ts'
import { runChild } from '../../process/run-child.ts'
import type { Recovery } from '../recovery.ts'
import type { Gate } from '../start-gate.ts'
import type { StandByRecord } from './records.ts'

/** The files of a complete index with no conversation, by name. */
export type EmptyIndex = Map<string, Buffer>

/** SQLite makes a `-shm` file anew from the `-wal`. */
export const DATABASE_FILE = /^\w+\.sqlite(-wal)?$/

/** It takes a third of a second, unless a wrapper script has put another home in the place of the empty one. */
const LIMIT_MS = 30_000

/** The empty home has none of the user's settings. Nothing is left on that goes to the network or unpacks files. */
const BARE = [
  'skills.bundled.enabled=false',
  'analytics.enabled=false',
  'features.plugins=false',
  'features.apps=false',
].flatMap((setting) => ['-c', setting])

/**
 * Has Codex index an empty home, which gives a complete index in its own schema. On a real index that Codex would
 * write "complete" over unfinished work, so the home, the variable and the option all name the one new folder.
 */
export async function makeEmptyIndex(recovery: Recovery, gate: Gate, record: StandByRecord): Promise<EmptyIndex> {
  const { home, executable } = gate
  const { host } = home
  const { id, folder } = record
  await mkdir(host.outsidePath(folder), { recursive: true, mode: 0o700 })
  const env = { ...home.env, CODEX_HOME: folder, CODEX_SQLITE_HOME: folder }
  // Read afresh: the home may have been located before an administrator's file came.
  const { pinnedBy } = await recovery.locate({ host, env, path: folder, sqliteOverride: folder })
  if (pinnedBy) throw new Error(pinnedText(pinnedBy))

  const args = [...sqliteHomeArguments(folder), ...BARE, 'app-server']
  const command = { file: executable, args, cwd: host.path.parse(folder).root, env }
  const spec = { host, command, subject: home.key, label: 'Making a stand-by index', standBy: id }
  const result = await runChild(recovery.run.children, spec, LIMIT_MS)
  const threads = await Threads.in(home, folder).catch(() => null)
  if (threads === null || result.code !== 0) {
    const { kind, detail } = failureInOutput(`${result.stderr}\n${describeExit(result)}`)
    throw new CodexError(kind, `Codex did not make a stand-by index. ${detail}`, [folder])
  }
  if ((await threads.paths()).length > 0) {
    throw new CodexError('wrong-home', `${executable} was given an empty home, and used another.`, [executable])
  }
  const names = (await readdir(host.outsidePath(folder))).filter((name) => DATABASE_FILE.test(name))
  const read = async (name: string) => [name, await readFile(host.outsidePath(host.path.join(folder, name)))] as const
  return new Map(await Promise.all(names.map(read)))
}
