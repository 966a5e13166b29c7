// A conversation's files. It has one, and one more for each rewind, which Codex names `rollout-TIME-ID_ROLLOUT.jsonl`.
import { createReadStream, type Dirent } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { Readable } from 'node:stream'
import { Decompress } from 'fzstd'
import * as z from 'zod'
import { linesOf, parseJson } from '../../storage/json-lines.ts'
import type { Home } from '../home/home.ts'
import { exists, nullIfMissing } from '../home/host-files.ts'
import { idsInName, walkHistory } from './history.ts'

/** Compressed bytes may stand for thousands of times as many. */
const COMPRESSED_CHUNK_BYTES = 4096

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

/** Whether a conversation's file is there. Codex compresses an old one without changing its row, so that counts. */
export async function rolloutExists(home: Home, path: string): Promise<boolean> {
  const plain = path.replace(/\.zst$/, '')
  return (await exists(home, plain)) || exists(home, `${plain}.zst`)
}

/** Names one file of a conversation, wherever it is moved. That of the first file is the conversation's id. */
export function rolloutIdOf(path: string): string {
  return idsInName(path).at(-1) ?? path
}

/** Every file of the history, by conversation. Rejects if a folder cannot be read. */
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

/** What a file's first line says, also once Codex has compressed the file. Null if it is gone or not Codex's. */
export async function readSessionMeta(home: Home, path: string): Promise<SessionMeta | null> {
  const file = home.host.outsidePath(path)
  const lines = linesOf(isCompressed(path) ? Readable.from(expanded(file)) : createReadStream(file))
  const first = await lines.next().catch(nullIfMissing)
  await lines.return(undefined)
  if (first === null && !isCompressed(path)) return readSessionMeta(home, `${path}.zst`)
  return parseJson(first?.value ?? '', sessionMetaSchema)?.payload ?? null
}

/** What a compressed file holds, as far as it can be expanded. */
async function* expanded(file: string): AsyncGenerator<Buffer> {
  const parts: Buffer[] = []
  const decoder = new Decompress((bytes) => void parts.push(Buffer.from(bytes)))
  for await (const chunk of createReadStream(file, {
    highWaterMark: COMPRESSED_CHUNK_BYTES,
  }) as AsyncIterable<Buffer>) {
    try {
      decoder.push(chunk)
    } catch {
      return
    }
    yield* parts.splice(0)
  }
}

export function isCompressed(path: string): boolean {
  return path.endsWith('.zst')
}
