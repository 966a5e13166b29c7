// The conversations that had a file when a stand-by was made. They tell what was begun since.
import { readdir } from 'node:fs/promises'
import * as z from 'zod'
import { idsInName, walkHistory } from '../index/history.ts'
import type { Home } from '../home/home.ts'
import { readStored, writeStored } from '../../storage/stored-file.ts'

const EARLIER = { schema: z.object({ conversations: z.array(z.string()), madeAt: z.number().default(0) }) }

export async function noteEarlier(home: Home, folder: string): Promise<void> {
  const { host, path } = home
  const ids: string[] = []
  await walkHistory(
    // A conversation that is missed counts as worked on, which errs on the safe side.
    (folder) => readdir(host.outsidePath(host.path.join(path, folder)), { withFileTypes: true }).catch(() => []),
    (_, { name }) => name.startsWith('rollout-') && ids.push(...idsInName(name).slice(0, 1)),
  )
  await writeStored(pathIn(home, folder), EARLIER, { conversations: ids, madeAt: Date.now() })
}

/** Null if they were not noted, as by the first Tender. */
export async function readEarlier(home: Home, folder: string): Promise<z.infer<typeof EARLIER.schema> | null> {
  const stored = await readStored(pathIn(home, folder), EARLIER)
  return stored.kind === 'found' ? stored.value : null
}

function pathIn({ host }: Home, folder: string): string {
  return host.outsidePath(host.path.join(folder, 'earlier.json'))
}
