// SQLite and the walk of the history are synchronous, so they run here, off the main thread.
import { accessSync, constants, readdirSync, statfsSync } from 'node:fs'
import { join } from 'node:path'
import { workerData } from 'node:worker_threads'
import { codeOf, messageOf } from '../../../shared/errors.ts'
import { serveInThread } from '../../process/worker-thread.ts'
import { queryDatabase, type Row } from '../../sqlite/read-only-database.ts'
import { examineFiles, findFileFaults } from './conversation-files.ts'
import { measure } from './folder-sizes.ts'
import { listHistory } from './history.ts'
import { indexOperations } from './index-operations.ts'
import { verdictOfError } from './verdict.ts'

async function query(database: string, sql: string, ...values: (string | number)[]): Promise<Row[]> {
  return queryDatabase(database, workerData as string | null, sql, values)
}

async function freeBytesIn(folder: string): Promise<number> {
  try {
    const { bavail, bsize, blocks } = statfsSync(folder)
    return blocks > 0 ? bavail * bsize : Infinity
  } catch {
    return Infinity
  }
}

const operations = {
  ...indexOperations({
    join,
    namesIn: async (folder) => readdirSync(folder),
    assertReadable: (database) => accessSync(database, constants.R_OK),
    query,
    longQuery: query,
    listHistory,
    verdictOfFailure: async (database, error) =>
      codeOf(error) === 'ENOENT'
        ? { state: 'unindexed', database: null, watermark: null }
        : verdictOfError(database, codeOf(error), messageOf(error)),
    freeBytesIn,
  }),
  examineFiles,
  findFileFaults,
  measure,
}

export type Operations = typeof operations

serveInThread(operations)
