import { mkdir } from 'node:fs/promises'
import { describeExit } from '../../codex/app-server.ts'
import { CodexError, failureInOutput } from '../../codex/failure.ts'
import { sqliteHomeArguments } from '../../codex/home.ts'
import type { Run } from '../../process/run.ts'
import { runChild } from '../../process/run-child.ts'
import type { Gate } from '../start-gate.ts'
import type { StandByRecord } from './records.ts'

/** It takes a third of a second, unless a wrapper script has put another home in the place of the empty one. */
const LIMIT_MS = 30_000

/** The empty home has none of the user's settings. Nothing is left on that goes to the network or unpacks files. */
const BARE = [
  'skills.bundled.enabled=false',
  'analytics.enabled=false',
  'features.plugins=false',
  'features.apps=false',
].flatMap((setting) => ['-c', setting])

/** Has Codex index an empty home, which gives a complete index in its own schema. */
export async function makeEmptyIndex(
  run: Run,
  { home, executable }: Gate,
  { id, folder }: StandByRecord,
): Promise<void> {
  const { host } = home
  const emptyHome = host.path.join(folder, 'empty-home')
  await mkdir(host.outsidePath(emptyHome), { recursive: true, mode: 0o700 })
  const command = {
    file: executable,
    args: [...sqliteHomeArguments(folder), ...BARE, 'app-server'],
    cwd: host.path.parse(folder).root,
    env: { ...home.env, CODEX_HOME: emptyHome },
  }
  const spec = { host, command, subject: home.key, label: 'Making a stand-by index', standBy: id }
  const result = await runChild(run.children, spec, LIMIT_MS)
  if ((await home.reader.inspect(folder)).state === 'ready') return
  const { kind, detail } = failureInOutput(`${result.stderr}\n${describeExit(result)}`)
  throw new CodexError(kind, `Codex did not make a stand-by index. ${detail}`, [folder])
}
