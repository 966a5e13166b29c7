// A conversation's files. It has one, and one more for each rewind, which Codex names `rollout-TIME-ID_ROLLOUT.jsonl`.
import { createReadStream, type Dirent } from 'node:fs'
import { readdir } from 'node:fs/promises'
import * as z from 'zod'
import { linesOf } from '../app-server/json-lines.ts'
import type { Home } from '../home/home.ts'
import { exists, nullIfMissing } from '../home/host-files.ts'
import { idsInName, walkHistory } from './history.ts'

const UUID = '[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}'
const IDS = new RegExp(`(${UUID})(?:_(${UUID}))?[^\\\\/]*$`)

const sessionMetaSchema = z.object({
  payload: z.object({
    id: z.string(),
    forked_from_id: z.string().nullish(),
    thread_source: z.unknown().optional(),
    /** The file that this one continues, after a rewind or a fork. `thread_id` is that file's rollout id. */
    history_base: z.object({ thread_id: z.string(), end_byte_offset: z.number() }).nullish(),
  }),
})

export type SessionMeta = z.infer<typeof sessionMetaSchema>['payload']

/**
 * Whether a conversation's file is there, plain or compressed. Codex compresses an old conversation's file without
 * changing its row.
 */
export async function rolloutExists(home: Home, path: string): Promise<boolean> {
  return (await exists(home, uncompressed(path))) || exists(home, `${uncompressed(path)}.zst`)
}

/** Names one file of a conversation, wherever it is moved. That of the first file is the conversation's id. */
export function rolloutIdOf(path: string): string {
  const [, conversation, rollout] = IDS.exec(path) ?? []
  return rollout ?? conversation ?? path
}

/** Every file of the history, by conversation. Unlike the listing behind the progress bar, it rejects rather than miss one. */
export async function rolloutsByConversation({ host, path: root }: Home): Promise<Map<string, string[]>> {
  const files = new Map<string, string[]>()
  const list = async (folder: string): Promise<Dirent[]> =>
    (await readdir(host.outsidePath(host.path.join(root, folder)), { withFileTypes: true }).catch(nullIfMissing)) ?? []
  await walkHistory(list, (folder, { name }) => {
    const [id] = idsInName(name)
    if (id) files.set(id, [...(files.get(id) ?? []), host.path.join(root, folder, name)])
  })
  return files
}

/** What a file's first line says. Null if it is gone, compressed or not Codex's. */
export async function readSessionMeta({ host }: Home, path: string): Promise<SessionMeta | null> {
  try {
    for await (const line of linesOf(createReadStream(host.outsidePath(path)))) {
      return sessionMetaSchema.parse(JSON.parse(line)).payload
    }
  } catch (error) {
    if (!(error instanceof z.ZodError || error instanceof SyntaxError)) return nullIfMissing(error)
  }
  return null
}

export function isCompressed(path: string): boolean {
  return path.endsWith('.zst')
}

function uncompressed(path: string): string {
  return path.replace(/\.zst$/, '')
}
