// What a thread of the history does. SQLite and the readers block, so none of this runs on the main thread.
import { constants, setPriority } from 'node:os'
import type { HistorySearch, TranscriptRequest } from '../../shared/history/history.ts'
import type { ConversationReader } from '../conversations/reader.ts'
import { systemHosts } from '../hosts/hosts.ts'
import { HistoryDatabase, type IndexLocation } from './database.ts'
import { search } from './search.ts'
import { conversationsByPrefix, projectsIn } from './summaries.ts'
import { transcriptPage } from './transcript.ts'
import { type AccountToIndex, updateIndex, type UpdateStep } from './update.ts'
import { type Additions, storeAdditions } from './writes.ts'

export interface IndexThreadData {
  location: IndexLocation
  /** Shared with the main thread, which keeps the number of the newest search in it. */
  newestSearch: Int32Array
  yieldsToOthers: boolean
}

export type IndexFunctions = ReturnType<typeof indexFunctions>

export function indexFunctions(readers: ConversationReader[], data: IndexThreadData) {
  const { location, newestSearch } = data
  // Only on Linux does a thread have a priority of its own.
  if (data.yieldsToOthers && process.platform === 'linux') setPriority(constants.priority.PRIORITY_BELOW_NORMAL)
  const read = <T>(queries: (database: HistoryDatabase) => T): T | null => HistoryDatabase.read(location, queries)
  const hosts = systemHosts()
  let update: AsyncGenerator<UpdateStep, void> | undefined
  return {
    beginUpdate: (accounts: AccountToIndex[]) => void (update = updateIndex({ location, readers, hosts }, accounts)),
    /** Closes the database, if the update is not over. */
    endUpdate: async () => void (await update?.return()),
    /** Null once the update is over. */
    continueUpdate: async () => (await update?.next())?.value ?? null,
    store: (additions: Additions) => storeAdditions(location, additions),
    revision: () => read((database) => database.revision()) ?? '',
    search(request: HistorySearch, number: number) {
      const isStale = (): boolean => Atomics.load(newestSearch, 0) !== number
      const results = isStale() ? null : read((database) => search(database, request, isStale))
      return isStale() ? null : (results ?? { hits: [], hasMore: false })
    },
    transcript: (request: TranscriptRequest) => read((database) => transcriptPage(database, request)),
    projects: () => read(projectsIn) ?? [],
    withPrefix: (prefix: string) => read((database) => conversationsByPrefix(database, prefix)) ?? [],
  }
}
