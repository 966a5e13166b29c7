// SQLite and the walk of the history are synchronous, so they run here, off the main thread.
import { accessSync, constants, readdirSync, statfsSync } from 'node:fs'
import { join } from 'node:path'
import { workerData } from 'node:worker_threads'
import { codeOf, messageOf } from '../../../shared/errors.ts'
import type { Verdict } from '../../../shared/codex/index-status.ts'
import { latestOf } from '../../../shared/codex/words/databases.ts'
import { serveInThread } from '../../process/worker-thread.ts'
import { type Comparison, compareHistory, OFFSETS_QUERY, THREADS_QUERY } from './compare-history.ts'
import { examineFiles, findFileFaults } from './conversation-files.ts'
import { measure } from './folder-sizes.ts'
import { type HistoryFile, largestAfter, listHistory, listWholeHistory, progressAt } from './history.ts'
import { readDatabase, type Row } from './read-only-database.ts'
import { BACKFILL_QUERY, blamingFullDisk, ROWS_QUERY, verdictOfError, verdictOfRow } from './verdict.ts'

/** Progress is asked for at every checkpoint, and a walk for each would grow with the square of the history. */
const LISTING_LIFETIME_MS = 60_000

const binding = workerData as string | null
const listings = new Map<string, { at: number; files: HistoryFile[] }>()

function recentListing(home: string): HistoryFile[] {
  let listing = listings.get(home)
  if (!listing || performance.now() - listing.at > LISTING_LIFETIME_MS) {
    listing = { files: listHistory(home), at: performance.now() }
    listings.set(home, listing)
  }
  return listing.files
}

function inspect(sqliteHome: string, wanted?: string): Verdict {
  let database: string | null = null
  try {
    const names = readdirSync(sqliteHome)
    const name = wanted ?? latestOf(names, 'index')
    if (name === null || !names.includes(name)) return { state: 'unindexed', database, watermark: null }
    const path = (database = join(sqliteHome, name))
    // SQLite would say only "unable to open database file".
    accessSync(path, constants.R_OK)
    return readDatabase(path, binding, (query) =>
      verdictOfRow(path, query(BACKFILL_QUERY)[0], () => Number(query(ROWS_QUERY)[0]?.rows), Date.now()),
    )
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return { state: 'unindexed', database: null, watermark: null }
    return blamingFullDisk(verdictOfError(database, codeOf(error), messageOf(error)), freeBytesIn(sqliteHome))
  }
}

function freeBytesIn(folder: string): number {
  try {
    const { bavail, bsize, blocks } = statfsSync(folder)
    return blocks > 0 ? bavail * bsize : Infinity
  } catch {
    return Infinity
  }
}

function findDamage(database: string): string | null {
  try {
    const finding = readDatabase(database, binding, (query) => query('PRAGMA quick_check(1)')[0]?.quick_check)
    return finding === 'ok' ? null : String(finding)
  } catch (error) {
    const verdict = verdictOfError(database, codeOf(error), messageOf(error))
    // A hot journal is for Codex to roll back. Any other failure leaves the question open.
    if (verdict.state === 'unindexed') return null
    if (verdict.state === 'damaged') return verdict.cause
    throw error
  }
}

/**
 * Reads the transcripts, then the files, then the rows, and compares them. A file only grows, and comes before its row.
 * In this order, a Codex at work shows no false difference.
 */
function compareWithIndex(home: string, index: string, transcripts: string | null): Comparison {
  const offsets = transcripts ? offsetsIn(transcripts) : []
  const files = listWholeHistory(home)
  const threads = readDatabase(index, binding, (query) => query(THREADS_QUERY))
  return compareHistory(home, files, threads, offsets)
}

/**
 * How far Codex has read each conversation into its transcript. Not every home has this database, and its damage is for
 * `findDamage` to report.
 */
function offsetsIn(transcripts: string): Row[] {
  try {
    return readDatabase(transcripts, binding, (query) => query(OFFSETS_QUERY))
  } catch {
    return []
  }
}

const operations = {
  compareHistory: compareWithIndex,
  examineFiles,
  findFileFaults,
  measure,
  inspect,
  findDamage,
  query: (database: string, sql: string, ...values: (string | number)[]) =>
    readDatabase(database, binding, (query) => query(sql, ...values)),
  progress: (home: string, watermark: string | null) => progressAt(recentListing(home), watermark),
  largestAfter: (home: string, watermark: string | null) => largestAfter(listHistory(home), watermark),
}

export type Operations = typeof operations

serveInThread(operations)
