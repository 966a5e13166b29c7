// better-sqlite3 ships binaries for Node-API 10, which crash Node 20. This builds one for 8.
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { runQuietly } from './programs.js'
import { makeAtomically, runtimeFolder, SetUpError } from './runtime-folder.js'
import { requirePrograms } from './system-packages.js'

const sqliteBinding = join(runtimeFolder, 'better_sqlite3.node')
const builtFrom = join(runtimeFolder, 'better_sqlite3.version')

const require = createRequire(import.meta.url)
const manifest = require.resolve('better-sqlite3/package.json')
const source = dirname(manifest)

const WHY = 'Tender has to compile its SQLite binding for Node before 22.14.'

export async function ensureSqliteBinding() {
  const { version } = require(manifest)
  if (existsSync(sqliteBinding) && existsSync(builtFrom) && readFileSync(builtFrom, 'utf8') === version) return
  if (process.platform === 'win32') throw new SetUpError('On Windows, the tender command needs Node 22.14 or later.')
  console.error(WHY)
  requirePrograms({ cc: 'gcc', 'c++': 'g++' })
  await makeAtomically(sqliteBinding, compile)
  writeFileSync(builtFrom, version)
}

/** @param {string} scratch */
async function compile(scratch) {
  const sqlite = join(source, 'deps', 'sqlite3')
  const includes = [sqlite, nodeHeaders(), dirname(createRequire(manifest).resolve('node-addon-api'))]
  const defines = readFileSync(join(source, 'deps', 'defines.gypi'), 'utf8').match(/(?<=')[A-Z][\w=-]*(?=')/g) ?? []
  // Optimising would take minutes, and Tender's queries are tiny.
  const common = ['-c', '-O0', '-w', '-fPIC', ...includes.map((folder) => `-I${folder}`)]
  const addon = [
    '-std=c++20',
    '-DNAPI_VERSION=8',
    '-DNAPI_DISABLE_CPP_EXCEPTIONS',
    '-DNODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS',
    '-include',
    fileURLToPath(new URL('napi8-references.h', import.meta.url)),
  ]
  // The binding must call its own SQLite, not the one inside Electron.
  const linking = process.platform === 'darwin' ? '-Wl,-undefined,dynamic_lookup' : '-Wl,-Bsymbolic'
  const inScratch = { cwd: scratch }
  console.error('This is done once, and takes about 20 seconds…')
  await runQuietly('cc', [...common, ...defines.map((name) => `-D${name}`), join(sqlite, 'sqlite3.c')], inScratch)
  await runQuietly('c++', [...common, ...addon, join(source, 'src', 'better_sqlite3.cpp')], inScratch)
  await runQuietly('c++', ['-shared', linking, 'better_sqlite3.o', 'sqlite3.o', '-o', 'binding.node'], inScratch)
  return join(scratch, 'binding.node')
}

/** The Node that npm scripts run on comes without headers, unlike the one that runs npm. */
function nodeHeaders() {
  const nodes = [process.execPath, process.env.npm_node_execpath ?? '/usr/bin/node']
  const folders = nodes.map((node) => resolve(node, '../../include/node'))
  const found = folders.find((folder) => existsSync(join(folder, 'node_api.h')))
  if (found) return found
  throw new SetUpError(`Node's headers are not in ${folders[0]}. Debian has them in libnode-dev.`)
}
