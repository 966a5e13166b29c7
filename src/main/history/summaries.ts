// Looks up conversations and projects in the index.
import type { ConversationRef } from '../../shared/conversations.ts'
import type { ConversationSummary, HistoryProject } from '../../shared/history/history.ts'
import { pathKey } from '../../shared/paths.ts'
import type { HistoryDatabase } from './database.ts'

export interface IndexedConversation {
  key: number
  passages: number
  summary: ConversationSummary
}

type Row = Omit<ConversationSummary, 'conversation' | 'project' | 'isArchived'> &
  Record<'key' | 'passages' | 'isArchived', number> &
  Record<'agent' | 'hostId' | 'path' | 'id', string>

/** Tender makes the worktrees of `REPO` in `REPO.worktrees/`. */
export function projectOf(folder: string): string {
  return folder.replace(/(?<=[^\\/])\.worktrees[\\/].*/s, '')
}

export function conversationByKey(database: HistoryDatabase, key: number): IndexedConversation | undefined {
  return select(database, 'c.key = ?', key)[0]
}

export function conversationByRef(
  database: HistoryDatabase,
  { agent, account, id }: ConversationRef,
): IndexedConversation | undefined {
  return select(
    database,
    'id = ? AND agent = ? AND host_id = ? AND path = ?',
    id,
    agent,
    account.hostId,
    account.path,
  )[0]
}

/** A few of the conversations whose id begins so, the latest first. A whole id gives only those that have it. */
export function conversationsByPrefix(database: HistoryDatabase, prefix: string): ConversationSummary[] {
  const exact = select(database, 'id = ?', prefix)
  const found = exact.length > 0 ? exact : select(database, 'id > ? AND id < ?', prefix, `${prefix}\u{10ffff}`)
  return found.map(({ summary }) => summary)
}

export function projectsIn(database: HistoryDatabase): HistoryProject[] {
  const projects = new Map<string, HistoryProject>()
  const folders = database.all<HistoryProject>(
    `SELECT folder, count(*) AS conversations, max(updated_at) AS updatedAt FROM conversations
      WHERE folder IS NOT NULL AND updated_at IS NOT NULL AND parent_id IS NULL GROUP BY folder ORDER BY updatedAt DESC`,
  )
  for (const { folder, conversations, updatedAt } of folders) {
    const key = pathKey(projectOf(folder))
    const project = projects.get(key) ?? { folder: projectOf(folder), conversations: 0, updatedAt }
    project.conversations += conversations
    projects.set(key, project)
  }
  return [...projects.values()]
}

function select(database: HistoryDatabase, condition: string, ...values: (string | number)[]): IndexedConversation[] {
  const rows = database.all<Row>(
    `SELECT c.key, passages, agent, host_id AS hostId, path, id, title, folder, branch, updated_at AS updatedAt,
      is_archived AS isArchived, parent_id AS parentId
    FROM conversations c JOIN accounts a ON a.key = c.account
    WHERE updated_at IS NOT NULL AND ${condition} ORDER BY updated_at DESC LIMIT 10`,
    ...values,
  )
  return rows.map(({ key, passages, agent, hostId, path, id, isArchived, ...facts }) => ({
    key,
    passages,
    summary: {
      conversation: { agent, account: { hostId, path }, id },
      ...facts,
      project: facts.folder && projectOf(facts.folder),
      isArchived: isArchived === 1,
    },
  }))
}
