// The conversations that had a file when a stand-by was made. They tell what was begun since.
import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import * as z from 'zod'
import { HISTORY_FOLDERS } from '../index/history.ts'
import type { Home } from '../home/home.ts'
import { readStored, writeStored } from '../../storage/stored-file.ts'

const EARLIER = { schema: z.object({ conversations: z.array(z.string()), madeAt: z.number().default(0) }) }

const ID_START = 'rollout-2025-01-01T00-00-00-'.length
const ID_CHARACTERS = 36

export async function noteEarlier(home: Home, folder: string): Promise<void> {
  const { host, path } = home
  const ids = await Promise.all(HISTORY_FOLDERS.map((name) => idsUnder(host.outsidePath(host.path.join(path, name)))))
  await writeStored(pathIn(home, folder), EARLIER, { conversations: ids.flat(), madeAt: Date.now() })
}

/** Null if they were not noted, as by the first Tender. */
export async function readEarlier(home: Home, folder: string): Promise<z.infer<typeof EARLIER.schema> | null> {
  const stored = await readStored(pathIn(home, folder), EARLIER)
  return stored.kind === 'found' ? stored.value : null
}

/**
 * Every start of a stand-by waits for this, so it reads bare names, at about half the cost of `rolloutsByConversation`.
 * It passes over what it cannot read, which errs on the safe side: a conversation that it misses counts as worked on.
 */
async function idsUnder(folder: string): Promise<string[]> {
  const names = await readdir(folder).catch(() => [])
  const ids = names
    .filter((name) => name.startsWith('rollout-'))
    .map((name) => name.slice(ID_START, ID_START + ID_CHARACTERS))
  if (ids.length === names.length) return ids
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => [])
  const below = entries.filter((entry) => entry.isDirectory()).map(({ name }) => idsUnder(join(folder, name)))
  return ids.concat(...(await Promise.all(below)))
}

function pathIn({ host }: Home, folder: string): string {
  return host.outsidePath(host.path.join(folder, 'earlier.json'))
}
