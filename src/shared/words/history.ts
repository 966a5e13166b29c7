import type { Entry } from '../conversations.ts'
import type { IndexingProgress, Unreadable } from '../history/history.ts'
import { conversations, count, counted } from './figures.ts'

export const HISTORY_WORDS = {
  waitingToOpen: "Waiting for Tender to update the history's index and to open the pane.",
  off: 'The search of your history is turned off. Turn it on in Settings, or set "historyIndex" to true in settings.json.',
  progress: ({ done, total }: IndexingProgress) => `Indexing: ${count(done)} of ${conversations(total)}`,
  failed: (cause: string) =>
    `The history's index could not be brought up to date, so a search may miss something. Your conversations are untouched. The cause: ${cause}`,
  notDeleted: (cause: string) => `The history's index is turned off, but could not be deleted: ${cause}`,
  unreadable: ({ path, cause }: Unreadable) => (cause.includes(path) ? cause : `${path} could not be read: ${cause}`),
  notMounted: (mountPoint: string) =>
    `nothing is mounted at ${mountPoint}. What Tender has read of it can still be found.`,
  moreUnreadable: (more: number) => `${count(more)} more could not be read.`,
  offInView: 'History is turned off. Turning it on builds an index of your conversations, which only you can read.',
  none: 'No conversation was found.',
  noneYet: 'Nothing so far. Not all conversations have been read yet.',
  tooMany: 'There are more. Add a word or a filter.',
  keys: '↑ ↓ choose · Page Up, Page Down read · Enter resume · Esc close',
  givenFolders: (folders: string[]) => (folders.length === 1 ? String(folders[0]) : `${folders.length} folders`),
  deleted: 'This conversation is no longer there.',
  subAgent: 'The match is in the work of a sub-agent, shown here. Resume opens the conversation that started it.',
  actions(actions: Entry[]) {
    const tally = (kind: 'command' | 'edit') => {
      const number = actions.filter((action) => action.kind === kind).length
      return number > 0 && counted(number, kind)
    }
    return [tally('command'), tally('edit')].filter(Boolean).join(', ')
  },
  lostFolder: (folder: string | null) =>
    folder === null ? "This conversation's folder is not known." : `This conversation's folder, ${folder}, is gone.`,
  places: {
    'removed-worktree': 'its removed worktree',
    project: 'its project',
    renamed: 'perhaps its project, renamed',
    workspace: 'an open workspace',
  },
  resumedAsNew: 'Its agent does not resume this conversation here, so it goes on as a new one.',
  offered: 'It is not running yet. The shell that had it offers to resume it.',
  untitled: 'Untitled',
  noSuchConversation: (id: string) => `There is no conversation whose id begins with "${id}".`,
  ambiguous: (id: string, some: string[]) =>
    `More than one conversation has an id that begins with "${id}", such as ${some.join(' and ')}.`,
}
