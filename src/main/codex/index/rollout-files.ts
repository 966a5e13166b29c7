// A conversation's files. It has one, and one more for each rewind, which Codex names `rollout-TIME-ID_ROLLOUT.jsonl`.
import { createReadStream, type Stats } from 'node:fs'
import { readdir, stat } from 'node:fs/promises'
import * as z from 'zod'
import { codeOf } from '../../../shared/errors.ts'
import { HISTORY_FOLDERS } from './history.ts'
import type { Home } from '../home/home.ts'
import { linesOf } from '../app-server/json-lines.ts'

const UUID = '[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}'
const IDS = new RegExp(`(${UUID})(?:_(${UUID}))?[^\\\\/]*$`)

const openingSchema = z.object({
  payload: z.object({
    id: z.string(),
    forked_from_id: z.string().nullish(),
    thread_source: z.unknown().optional(),
    /** The file that this one continues, after a rewind or a fork. `thread_id` is that file's rollout id. */
    history_base: z.object({ thread_id: z.string(), end_byte_offset: z.number() }).nullish(),
  }),
})

export type Opening = z.infer<typeof openingSchema>['payload']

/** Null only if nothing is there. Any other failure rejects, since it proves nothing. */
export function statOf({ host }: Home, path: string): Promise<Stats | null> {
  return stat(host.outsidePath(path)).catch(nullIfMissing)
}

export async function exists(home: Home, path: string): Promise<boolean> {
  return (await statOf(home, path)) !== null
}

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
  const walk = async (folder: string): Promise<void> => {
    const entries = (await readdir(host.outsidePath(folder), { withFileTypes: true }).catch(nullIfMissing)) ?? []
    const below: string[] = []
    for (const entry of entries) {
      const path = `${folder}${host.path.sep}${entry.name}`
      const id = IDS.exec(entry.name)?.[1]
      if (entry.isDirectory()) below.push(path)
      else if (id) files.set(id, [...(files.get(id) ?? []), path])
    }
    await Promise.all(below.map(walk))
  }
  await Promise.all(HISTORY_FOLDERS.map((name) => walk(host.path.join(root, name))))
  return files
}

/** What a file's first line says. Null if it is gone, compressed or not Codex's. */
export async function openingOf({ host }: Home, path: string): Promise<Opening | null> {
  try {
    for await (const line of linesOf(createReadStream(host.outsidePath(path)))) {
      return openingSchema.parse(JSON.parse(line)).payload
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

function nullIfMissing(error: unknown): null {
  if (codeOf(error) === 'ENOENT') return null
  throw error
}
