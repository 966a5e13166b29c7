import type { IndexingProgress, Unreadable } from '../history/history.ts'
import { conversations, count } from './figures.ts'

export const HISTORY_WORDS = {
  off: 'The search of your history is turned off. Turn it on in Settings, or set "historyIndex" to true in settings.json.',
  progress: ({ done, total }: IndexingProgress) => `Indexing: ${count(done)} of ${conversations(total)}`,
  failed: (cause: string) =>
    `The history's index could not be brought up to date, so a search may miss something. Your conversations are untouched. The cause: ${cause}`,
  notDeleted: (cause: string) => `The history's index is turned off, but could not be deleted: ${cause}`,
  unreadable: ({ path, cause }: Unreadable) => (cause.includes(path) ? cause : `${path} could not be read: ${cause}`),
  notMounted: (mountPoint: string) =>
    `nothing is mounted at ${mountPoint}. What Tender has read of it can still be found.`,
  moreUnreadable: (more: number) => `${count(more)} more could not be read.`,
  untitled: 'Untitled',
  noSuchConversation: (id: string) => `There is no conversation whose id begins with "${id}".`,
  ambiguous: (id: string, some: string[]) =>
    `More than one conversation has an id that begins with "${id}", such as ${some.join(' and ')}.`,
}
