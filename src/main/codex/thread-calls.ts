// Codex's own calls, which are the only way that hand-back changes an index.
import * as z from 'zod'
import { type AppServer, RequestRefused } from './app-server.ts'
import { PINNED, type Threads } from './threads.ts'

const sectionSchema = z.object({ id: z.string(), name: z.string() })

/** One index, and an app-server that runs on it. */
export interface Side {
  server: AppServer
  threads: Threads
}

export async function call({ server }: Side, method: string, threadId: string, params: object = {}): Promise<void> {
  await server.request(`thread/${method}`, { threadId, ...params }, z.unknown())
}

export function ignoreRefusal(error: unknown): void {
  if (!(error instanceof RequestRefused)) throw error
}

/** Moves the conversation's files too. */
export async function setArchived(side: Side, id: string, archived: boolean): Promise<void> {
  if ((await side.threads.get(id)).archived !== archived) await call(side, archived ? 'archive' : 'unarchive', id)
}

export async function setSection(side: Side, id: string, name: string): Promise<void> {
  const { server } = side
  const sections = await server
    .request('threadSection/list', {}, z.object({ data: z.array(sectionSchema) }))
    .catch((error: unknown) => {
      // A version without sections refuses the call.
      if (error instanceof RequestRefused && name === PINNED) return null
      throw error
    })
  if (sections === null) return call(side, 'metadata/update', id, { isPinned: true })
  const section =
    sections.data.find((existing) => existing.name === name) ??
    (await server.request('threadSection/create', { name }, z.object({ section: sectionSchema }))).section
  await call(side, 'section/move', id, { sectionId: section.id })
}

/**
 * The picker, and `codex resume NAME`, pass over a conversation that has no preview, as a fresh fork has not. The one
 * call that fills an empty preview is the setting of a goal.
 */
export async function setPreview(side: Side, id: string, text: string): Promise<void> {
  await call(side, 'goal/set', id, { objective: text, status: 'paused' })
  await call(side, 'goal/clear', id)
}
