// `session_index.jsonl`, to which Codex appends every renaming, whichever index it runs on. It survives a rebuild.
import { readFile } from 'node:fs/promises'
import * as z from 'zod'
import { parseJson } from '../../storage/json-lines.ts'
import type { Home } from '../home/home.ts'
import { nullIfMissing } from '../home/host-files.ts'

export interface Renaming {
  name: string
  /** In milliseconds. NaN if the line has no time. */
  at: number
}

const lineSchema = z.object({ id: z.string(), thread_name: z.string(), updated_at: z.string().catch('') })

/** The names that each conversation has had, oldest first. */
export async function readRenamings({ host, path }: Pick<Home, 'host' | 'path'>): Promise<Map<string, Renaming[]>> {
  const file = host.outsidePath(host.path.join(path, 'session_index.jsonl'))
  const text = (await readFile(file, 'utf8').catch(nullIfMissing)) ?? ''
  const renamings = new Map<string, Renaming[]>()
  for (const line of text.replace(/^\ufeff/, '').split('\n')) {
    const entry = parseJson(line, lineSchema)
    // Codex passes over a line that a crash has cut short, too.
    if (!entry) continue
    if (!renamings.has(entry.id)) renamings.set(entry.id, [])
    renamings.get(entry.id)?.push({ name: entry.thread_name.trim(), at: Date.parse(entry.updated_at) })
  }
  return renamings
}
