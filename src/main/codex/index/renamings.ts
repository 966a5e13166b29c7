// `session_index.jsonl`, to which Codex appends every renaming, whichever index it runs on. It survives a rebuild.
import { readFile } from 'node:fs/promises'
import * as z from 'zod'
import { codeOf } from '../../../shared/errors.ts'
import type { Home } from '../home/home.ts'

export interface Renaming {
  name: string
  /** In milliseconds. NaN if the line has no time. */
  at: number
}

const lineSchema = z.object({ id: z.string(), thread_name: z.string(), updated_at: z.string().catch('') })

/** The names that each conversation has had, oldest first. */
export async function readRenamings({ host, path }: Home): Promise<Map<string, Renaming[]>> {
  const file = host.outsidePath(host.path.join(path, 'session_index.jsonl'))
  const text = await readFile(file, 'utf8').catch((error: unknown) => {
    if (codeOf(error) === 'ENOENT') return ''
    throw error
  })
  const renamings = new Map<string, Renaming[]>()
  for (const line of text.replace(/^\ufeff/, '').split('\n')) {
    try {
      const { id, thread_name, updated_at } = lineSchema.parse(JSON.parse(line))
      if (!renamings.has(id)) renamings.set(id, [])
      renamings.get(id)?.push({ name: thread_name.trim(), at: Date.parse(updated_at) })
    } catch {
      // Codex passes over a line that a crash has cut short, too.
    }
  }
  return renamings
}
