#!/usr/bin/env node
import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { packageRoot, SetUpError } from '../launcher/runtime-folder.js'

/** better-sqlite3's own binaries crash a Node with an older Node-API. */
const SQLITE_NODE_API = 10

const cli = join(packageRoot, 'out', 'main', 'cli.cjs')

// Set-up code is loaded only when it is needed, so that the other commands start quickly.
const launcher = {
  electron: async () => (await import('../launcher/electron.js')).electronCommand(),
}

try {
  if (!existsSync(cli)) throw new SetUpError(`Tender is not built yet. Run "npm run build" in ${packageRoot}.`)
  if (Number(process.versions.napi) < SQLITE_NODE_API) {
    await (await import('../launcher/sqlite-binding.js')).ensureSqliteBinding()
  }
  await createRequire(import.meta.url)(cli).main(process.argv.slice(2), launcher)
} catch (error) {
  if (!(error instanceof SetUpError)) throw error
  console.error(error.message)
  process.exitCode = 1
}
