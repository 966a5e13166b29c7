import { basename, dirname, join } from 'node:path'

/** The files of this copy of Tender. */
export interface Installation {
  cli: string
  conversationWorker: string
  guardian: string
  historyWorker: string
  indexWorker: string
  listingWorker: string
  screenWorker: string
  sqliteBinding: string | null
  /** Where npm puts a Codex that is installed beside Tender. It may not exist. */
  codexBeside: string
}

/** The binaries that better-sqlite3 ships need this Node-API version, and crash Node 20. */
const SQLITE_NAPI_VERSION = 10

/** `bundleFolder` is `out/main`. */
export function installationAt(bundleFolder: string): Installation {
  const root = join(bundleFolder, '..', '..')
  const needsBinding = Number(process.versions.napi) < SQLITE_NAPI_VERSION
  const modules = basename(dirname(root)) === 'node_modules' ? dirname(root) : join(root, 'node_modules')
  return {
    cli: join(bundleFolder, 'cli.cjs'),
    conversationWorker: join(bundleFolder, 'conversation-worker.cjs'),
    guardian: join(bundleFolder, 'guardian.cjs'),
    historyWorker: join(bundleFolder, 'history-worker.cjs'),
    indexWorker: join(bundleFolder, 'index-worker.cjs'),
    listingWorker: join(bundleFolder, 'listing-worker.cjs'),
    screenWorker: join(bundleFolder, 'screen-worker.cjs'),
    sqliteBinding: needsBinding ? join(root, '.runtime', 'better_sqlite3.node') : null,
    codexBeside: join(modules, '@openai', 'codex', 'bin', 'codex.js'),
  }
}
