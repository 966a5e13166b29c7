// The calls by which Codex mends its own index. Each may be repeated, and none changes a conversation's file.
import * as z from 'zod'
import { type AppServer, RequestRefused } from './app-server.ts'
import { PLACEHOLDER_TOKEN_BUDGET } from '../index/goals.ts'

/** Without these, a listing passes over the conversations of `codex exec` and of sub-agents. */
const SOURCE_KINDS = ['cli', 'vscode', 'exec', 'appServer', 'subAgent', 'unknown']

const pageSchema = z.object({ data: z.array(z.object({ id: z.string() })), nextCursor: z.string().nullish() })

/** Gives Codex's words if it refuses. */
export async function refusalOf(request: Promise<unknown>): Promise<string | null> {
  try {
    await request
    return null
  } catch (error) {
    if (error instanceof RequestRefused) return error.message
    throw error
  }
}

/** Has Codex read a conversation. Reading a conversation that has no row adds one. */
export async function readConversation(server: AppServer, threadId: string): Promise<void> {
  await server.request('thread/read', { threadId }, z.unknown())
}

/** Pages through the files, newest first, and gives the ids of each page. Codex adds a row for each that has none. */
export async function* scanHistory(server: AppServer, archived: boolean, limit: number): AsyncGenerator<string[]> {
  let cursor: string | null | undefined
  do {
    const params = { cursor, limit, archived, modelProviders: [], sourceKinds: SOURCE_KINDS }
    const page = await server.request('thread/list', params, pageSchema)
    yield page.data.map(({ id }) => id)
    cursor = page.nextCursor
  } while (cursor)
}

/**
 * Sets a goal and clears it again, because the picker and `codex resume NAME` pass over a conversation that has no
 * preview, such as a fresh fork. A goal's text fills an empty preview, and stays when the goal is cleared. No other
 * call does that.
 */
export async function givePreview(server: AppServer, threadId: string, text: string): Promise<void> {
  const goal = { objective: text || 'Untitled conversation', status: 'paused', tokenBudget: PLACEHOLDER_TOKEN_BUDGET }
  await server.request('thread/goal/set', { threadId, ...goal }, z.unknown())
  await clearGoal(server, threadId)
}

export async function clearGoal(server: AppServer, threadId: string): Promise<void> {
  await server.request('thread/goal/clear', { threadId }, z.unknown())
}
