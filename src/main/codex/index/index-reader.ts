import type { Progress, Verdict } from '../../../shared/codex/index-status.ts'
import type { Row } from '../../sqlite/read-only-database.ts'
import type { Comparison } from './compare-history.ts'
import type { FileFacts, HistoryFaults } from './conversation-files.ts'
import type { Limits, Size } from './folder-sizes.ts'
import type { HistoryFile } from './history.ts'

/** Plain files are read off the main thread, on any host. Their folders are given as `host.outsidePath` spells them. */
export interface IndexReader extends HostReader {
  examineFiles(home: string, files: string[]): Promise<FileFacts[]>
  findFileFaults(home: string): Promise<HistoryFaults>
  measure(paths: string[], limits?: Limits): Promise<Size[]>
}

/** Reads Codex's files on one host, and never writes. Paths are the host's own. */
export interface HostReader {
  /**
   * Reads the index `name`, or else the one with the highest number, which suits a stand-by. For a real home, use
   * `inspectIndex`. Never rejects, and never waits for a walk of the history or for an integrity check.
   */
  inspect(sqliteHome: string, name?: string): Promise<Verdict>
  /** SQLite's quick_check: the damage that it finds, or null. It reads the whole file. */
  findDamage(database: string): Promise<string | null>
  query(database: string, sql: string, ...values: (string | number)[]): Promise<Row[]>
  progress(home: string, watermark: string | null): Promise<Progress>
  largestAfter(home: string, watermark: string | null): Promise<HistoryFile[]>
  /** Compares the index's rows with the conversation files. Not every home has `transcripts`. */
  compareHistory(home: string, index: string, transcripts: string | null): Promise<Comparison>
  /** Resolves links. For a path that does not exist, those of the part that does. */
  realPath(path: string): Promise<string>
  close(): Promise<void>
}
