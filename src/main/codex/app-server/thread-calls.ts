// Codex's own calls, which are the only way that Tender changes an index.
import * as z from 'zod'
import { PLACEHOLDER_TOKEN_BUDGET } from '../index/goals.ts'
import { PINNED, type Threads } from '../index/threads.ts'
import { type AppServer, RequestRefused } from './app-server.ts'

/** Without these, a listing passes over the conversations of `codex exec` and of sub-agents. */
const SOURCE_KINDS = ['cli', 'vscode', 'exec', 'appServer', 'subAgent', 'unknown']

const threadSchema = z.object({ id: z.string() })
const sectionSchema = z.object({ id: z.string(), name: z.string() })

/** One index, and an app-server that runs on it. */
export interface ServedIndex {
  server: AppServer
  threads: Threads
}

export async function call(server: AppServer, method: string, threadId: string, params: object = {}): Promise<void> {
  await server.request(`thread/${method}`, { threadId, ...params }, z.unknown())
}

/** A `catch` handler that gives Codex's words if it has refused, and throws any other error again. */
export function refusalIn(error: unknown): string {
  if (error instanceof RequestRefused) return error.message
  throw error
}

/** Pages through the files, newest first. Codex adds a row for each that has none. */
export function scanHistory(server: AppServer, archived: boolean, limit: number): AsyncGenerator<{ id: string }[]> {
  const params = { limit, archived, modelProviders: [], sourceKinds: SOURCE_KINDS }
  return pagesOf(server, 'thread/list', params, threadSchema)
}

/**
 * Sets a goal and clears it again, because the picker and `codex resume NAME` pass over a conversation that has no
 * preview, such as a fresh fork. A goal's text fills an empty preview, and stays when the goal is cleared. No other
 * call does that.
 */
export async function givePreview(server: AppServer, id: string, text: string): Promise<void> {
  const goal = { objective: text || 'Untitled conversation', status: 'paused', tokenBudget: PLACEHOLDER_TOKEN_BUDGET }
  await call(server, 'goal/set', id, goal)
  await call(server, 'goal/clear', id)
}

/** Moves the conversation's files too. */
export async function setArchived({ server, threads }: ServedIndex, id: string, archived: boolean): Promise<void> {
  if ((await threads.get(id)).archived !== archived) await call(server, archived ? 'archive' : 'unarchive', id)
}

export async function setSection(server: AppServer, id: string, name: string): Promise<void> {
  const sectionId = await sectionNamed(server, name).catch((error: unknown) => {
    // A version without sections refuses the call.
    if (error instanceof RequestRefused && name === PINNED) return null
    throw error
  })
  if (sectionId === null) await call(server, 'metadata/update', id, { isPinned: true })
  else await call(server, 'section/move', id, { sectionId })
}

/** Gives the id of a section, and makes the section if there is none of that name. */
export async function sectionNamed(server: AppServer, name: string): Promise<string> {
  for await (const sections of pagesOf(server, 'threadSection/list', {}, sectionSchema)) {
    const found = sections.find((section) => section.name === name)
    if (found) return found.id
  }
  return (await server.request('threadSection/create', { name }, z.object({ section: sectionSchema }))).section.id
}

async function* pagesOf<T>(server: AppServer, method: string, params: object, item: z.ZodType<T>): AsyncGenerator<T[]> {
  const pageSchema = z.object({ data: z.array(item), nextCursor: z.string().nullish() })
  let cursor: string | null | undefined
  do {
    const page = await server.request(method, { ...params, cursor }, pageSchema)
    yield page.data
    cursor = page.nextCursor
  } while (cursor)
}
