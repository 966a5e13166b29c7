import { existsSync } from 'node:fs'
import nodeModule, { createRequire } from 'node:module'
import { join } from 'node:path'
import { packageRoot, SetUpError } from './runtime-folder.js'

/** better-sqlite3's own binaries crash a Node with an older Node-API. */
export const SQLITE_NODE_API = 10

/**
 * Runs the built `tender` command in this process. Set-up code is loaded only when it is needed, so that most
 * commands start quickly.
 * @param {string[]} args
 * @param {() => Promise<{ file: string, args: string[] }>} [electron] Gives the command that opens the app.
 */
export async function runCli(args, electron = async () => (await import('./electron.js')).electronCommand()) {
  const cli = join(packageRoot, 'out', 'main', 'cli.cjs')
  try {
    if (!existsSync(cli)) throw new SetUpError(`Tender is not built yet. Run "npm run build" in ${packageRoot}.`)
    if (Number(process.versions.napi) < SQLITE_NODE_API)
      await (await import('./sqlite-binding.js')).ensureSqliteBinding()
    // Keeps the compiled code for the next command, where this Node can and the folder may be written to.
    nodeModule.enableCompileCache?.(join(packageRoot, 'node_modules', '.cache', 'tender'))
    await createRequire(import.meta.url)(cli).main(args, { electron })
  } catch (error) {
    if (!(error instanceof SetUpError)) throw error
    console.error(error.message)
    process.exitCode = 1
  }
}
