// `run.ts SCRIPT ARGS…` runs a script on Windows' Node, in a Windows installation of the checkout that lasts for one run.
import { closeSync, cpSync, existsSync, mkdirSync, openSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { runQuietly } from '../../launcher/programs.js'
import { packageRoot, scratchFolder } from '../../launcher/runtime-folder.js'
import { runScript, runStep } from '../lifetime.js'
import { windowsPackages } from './packages.ts'
import { PREFIX, underWine, WINE_ROOT } from './root.ts'

/** Every path of the run has a space and accents in it: Tender's, Node's, Codex's and each temporary folder's. */
const USER = `${PREFIX}/drive_c/users/Jösé h`
const CHECKOUT = `${USER}/tender`

/** What Wine says at the start of many a program, though none of them draws text. */
const NO_FONTS = /^Wine cannot find the FreeType font library.*\n(.*\n){3}/gm

/** Hard links, which cost no time. Names with a dot first are tools' own, and other runs may be writing there. */
async function linkContents(from: string, to: string, ...but: string[]): Promise<void> {
  const names = readdirSync(from).filter((name) => !name.startsWith('.') && !but.includes(name))
  mkdirSync(to, { recursive: true })
  await runQuietly('cp', ['--archive', '--link', `--target-directory=${to}`, '--', ...names], { cwd: from })
}

async function layOut(root: string): Promise<void> {
  await linkContents(WINE_ROOT, root)
  // Wine writes to its registry in place.
  for (const name of readdirSync(join(root, PREFIX)).filter((each) => each.endsWith('.reg'))) {
    rmSync(join(root, PREFIX, name))
    cpSync(join(WINE_ROOT, PREFIX, name), join(root, PREFIX, name))
  }
  const link = (path: string, ...but: string[]) =>
    linkContents(join(packageRoot, path), join(root, CHECKOUT, path), ...but)
  await link('.', 'node_modules', 'test', 'test-results', 'dist')
  await link('node_modules', 'node')
  await link('test', 'programs')
  await link('test/programs', 'node_modules')
  await link('test/programs/node_modules/@openai')
  for (const { folder, path } of windowsPackages) await linkContents(folder, join(root, CHECKOUT, path))
  mkdirSync(join(root, USER, 'Temp'))
}

await runScript(async () => {
  const root = scratchFolder()
  try {
    await layOut(root)
    // Windows' Node cannot open a Unix pipe.
    const logFile = join(root, 'log')
    const log = openSync(logFile, 'a')
    const command = ['node_modules/node/bin/node.exe', 'scripts/wine/inside.ts', ...process.argv.slice(2)]
    const status = await runStep(...underWine(root, CHECKOUT, command, log)).finally(() => {
      closeSync(log)
      process.stdout.write(readFileSync(logFile, 'utf8').replaceAll(NO_FONTS, ''))
    })
    const reports = join(root, CHECKOUT, 'test-results')
    if (existsSync(reports)) cpSync(reports, join(packageRoot, 'test-results'), { recursive: true })
    return status
  } finally {
    rmSync(root, { recursive: true, force: true })
  }
})
