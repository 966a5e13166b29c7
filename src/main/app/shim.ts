import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { shellCommandLine } from '../../shared/shell-quoting.ts'
import type { Environment } from '../hosts/host.ts'
import type { Run } from '../process/run.ts'
import type { Installation } from './installation.ts'

/** Fixed text. Every path comes from the JSON file beside it. */
const ENTRY = `const { cli, dataFolder, electron } = require('./tender.json')
process.env.TENDER_DATA_DIR ||= dataFolder
require(cli).main(process.argv.slice(2), { electron: async () => electron })
`

/** What makes Electron run as Node, with the user's variables for Node set aside as in `forOwnExecutable`. */
const AS_NODE = {
  sh: `export TENDER_USER_NODE_OPTIONS="$NODE_OPTIONS" TENDER_USER_NODE_EXTRA_CA_CERTS="$NODE_EXTRA_CA_CERTS"
unset NODE_OPTIONS
ELECTRON_RUN_AS_NODE=1`,
  cmd: ['setlocal', 'set "TENDER_USER_NODE_OPTIONS=%NODE_OPTIONS%"', 'set NODE_OPTIONS=', 'set ELECTRON_RUN_AS_NODE=1'],
}

/**
 * What the batch file needs in a pane's environment. cmd.exe reads a batch file in the console's code page, so the file can
 * hold no path but its own. A junction could not lead to an app on a network share.
 */
export const SHIM_VARIABLES: Environment = process.platform === 'win32' ? { TENDER_EXECUTABLE: process.execPath } : {}

/** Makes a folder for a pane's PATH, whose `tender` runs this copy's CLI and needs no Node. Call it once a run. */
export async function tenderShim(run: Run, { cli }: Pick<Installation, 'cli'>): Promise<string> {
  const scratch = await run.scratch.files()
  const [folder, entry] = [join(scratch, 'bin'), join(scratch, 'tender.cjs')]
  await mkdir(folder)
  await writeFile(entry, ENTRY)
  const settings = { cli, dataFolder: run.dataFolder, electron: secondLaunch(cli) }
  await writeFile(join(scratch, 'tender.json'), JSON.stringify(settings))
  const script = `#!/bin/sh\n${AS_NODE.sh} exec ${shellCommandLine([process.execPath, entry])} "$@"\n`
  await writeFile(join(folder, 'tender'), script, { mode: 0o700 })
  if (process.platform === 'win32') {
    const call = '"%TENDER_EXECUTABLE%" "%~dp0..\\tender.cjs" %*'
    await writeFile(join(folder, 'tender.cmd'), [...AS_NODE.cmd, call].map((line) => `@${line}\r\n`).join(''))
  }
  return folder
}

/** `tender open` launches the app again, and that launch hands its folder to this one. */
function secondLaunch(cli: string): { file: string; args: string[] } {
  const root = join(cli, '..', '..', '..')
  const app = root.endsWith('.asar') ? [] : [root]
  return { file: process.execPath, args: [...app, ...process.argv.filter((arg) => arg === '--no-sandbox')] }
}
