import type { Progress, Verdict } from '../../shared/index-status.ts'
import type { Comparison } from './checks/compare-history.ts'
import type { FileFacts, HistoryFaults } from './checks/conversation-files.ts'
import type { HistoryFile } from './history.ts'
import type { Row } from './read-only-database.ts'

/** Reads plain files off the main thread, on any host. A folder is given as `host.outsidePath` spells it. */
export interface FileReader {
  examineFiles(home: string, files: string[]): Promise<FileFacts[]>
  findFileFaults(home: string): Promise<HistoryFaults>
  largestIn(folder: string): Promise<HistoryFile[]>
}

export type IndexReader = HostReader & FileReader

/** Reads Codex's files on one host, and never writes. Paths are the host's own. */
export interface HostReader {
  /** Never rejects, and never waits for a walk of the history or for an integrity check. */
  inspect(sqliteHome: string): Promise<Verdict>
  /** SQLite's quick_check: the damage that it finds, or null. It reads the whole file. */
  findDamage(database: string): Promise<string | null>
  query(database: string, sql: string, ...values: (string | number)[]): Promise<Row[]>
  progress(home: string, watermark: string | null): Promise<Progress>
  largestAfter(home: string, watermark: string | null): Promise<HistoryFile[]>
  /** Compares the index's rows with the conversation files. `transcripts` is a database that need not exist. */
  compareHistory(home: string, index: string, transcripts: string): Promise<Comparison>
  /** Resolves links. For a path that does not exist, those of the part that does. */
  realPath(path: string): Promise<string>
  close(): Promise<void>
}
