import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { electronCommand } from '../launcher/electron.js'
import { start } from '../test/support/child.ts'
import type { Env } from '../test/support/hermetic-env.ts'
import { until } from '../test/support/until.ts'
import { type Measurement, inTurns, time } from './measurement.ts'
import { bareCommand, openTender, tenderShells } from './windows.ts'

/** The shell turns focus reports on. Only a terminal in the page sends one, which proves that it has the output. */
const NOTE_FIRST_PROMPT = String.raw`[ -t 0 ] && read -srn 3 -p $'\e[?1004h' && date +%s%3N > ~/part && mv ~/part ~/prompted`

/** No debugger is attached, since its own start-up would hide the difference. Tender restores one shell. */
export async function benchLaunch(): Promise<Measurement[]> {
  const app = await openTender()
  const { sizes } = await tenderShells(app, 1)
  await app.closeWindow()
  await app.exited
  const { env } = app
  writeFileSync(join(env.HOME ?? '', '.bashrc'), NOTE_FIRST_PROMPT)

  const commands = [{ ...(await electronCommand()), env }, await bareCommand(env, sizes)]
  const [tenderMs = [], bareMs = []] = await inTurns(15, ...commands.map((command) => () => launch(command)))
  return [
    {
      name: 'Launch to first prompt',
      samples: tenderMs,
      reference: { name: 'bare', samples: bareMs },
      format: time,
      target: { atMost: 1.5 },
    },
  ]
}

async function launch({ file, args, env }: { file: string; args: string[]; env: Env }): Promise<number> {
  const note = join(env.HOME ?? '', 'prompted')
  rmSync(note, { force: true })
  const began = Date.now()
  const child = start(file, args, { env, stdio: 'ignore' })
  await until(() => existsSync(note))
  // The bare app has nothing to clean up, and can hang on a SIGTERM that comes this early.
  child.process.kill(args.some((arg) => arg.endsWith('bare')) ? 'SIGKILL' : 'SIGTERM')
  await child.ended
  return Number(readFileSync(note, 'utf8')) - began
}
