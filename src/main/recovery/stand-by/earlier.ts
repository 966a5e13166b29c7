// The conversations that had a file when a stand-by was made. They tell what was born or deleted since.
import * as z from 'zod'
import type { Home } from '../../codex/home.ts'
import { rolloutsByConversation } from '../../codex/rollout-files.ts'
import { readStored, writeStored } from '../../storage/stored-file.ts'

const EARLIER = { schema: z.object({ conversations: z.array(z.string()) }) }

/** A history that cannot be listed is not noted, and is no reason to refuse a stand-by. */
export async function noteEarlier(home: Home, folder: string): Promise<void> {
  const files = await rolloutsByConversation(home).catch(() => null)
  if (files) await writeStored(pathIn(home, folder), EARLIER, { conversations: [...files.keys()] })
}

/** Null if they were not noted, as by the first Tender. */
export async function readEarlier(home: Home, folder: string): Promise<Set<string> | null> {
  const stored = await readStored(pathIn(home, folder), EARLIER)
  return stored.kind === 'found' ? new Set(stored.value.conversations) : null
}

function pathIn({ host }: Home, folder: string): string {
  return host.outsidePath(host.path.join(folder, 'earlier.json'))
}
