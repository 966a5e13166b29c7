// Codex's own calls, which are the only way that Tender changes an index.
import * as z from 'zod'
import { type AppServer, RequestRefused } from './app-server.ts'
import { PINNED, type Threads } from '../index/threads.ts'

const sectionSchema = z.object({ id: z.string(), name: z.string() })
const sectionPageSchema = z.object({ data: z.array(sectionSchema), nextCursor: z.string().nullish() })

/** One index, and an app-server that runs on it. */
export interface ServedIndex {
  server: AppServer
  threads: Threads
}

export async function call(
  { server }: ServedIndex,
  method: string,
  threadId: string,
  params: object = {},
): Promise<void> {
  await server.request(`thread/${method}`, { threadId, ...params }, z.unknown())
}

export function ignoreRefusal(error: unknown): void {
  if (!(error instanceof RequestRefused)) throw error
}

/** Moves the conversation's files too. */
export async function setArchived(index: ServedIndex, id: string, archived: boolean): Promise<void> {
  if ((await index.threads.get(id)).archived !== archived) await call(index, archived ? 'archive' : 'unarchive', id)
}

export async function setSection(index: ServedIndex, id: string, name: string): Promise<void> {
  const sectionId = await sectionNamed(index, name).catch((error: unknown) => {
    // A version without sections refuses the call.
    if (error instanceof RequestRefused && name === PINNED) return null
    throw error
  })
  if (sectionId === null) await call(index, 'metadata/update', id, { isPinned: true })
  else await call(index, 'section/move', id, { sectionId })
}

/** Gives the id of a section, and makes the section if there is none of that name. */
export async function sectionNamed({ server }: ServedIndex, name: string): Promise<string> {
  let cursor: string | null | undefined
  do {
    const page = await server.request('threadSection/list', { cursor }, sectionPageSchema)
    const found = page.data.find((section) => section.name === name)
    if (found) return found.id
    cursor = page.nextCursor
  } while (cursor)
  return (await server.request('threadSection/create', { name }, z.object({ section: sectionSchema }))).section.id
}
