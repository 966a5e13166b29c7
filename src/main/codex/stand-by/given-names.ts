// The names that Tender has copied onto a stand-by, which the hand-back must not take for the user's renamings.
import * as z from 'zod'
import { readStored, writeStored } from '../../storage/stored-file.ts'
import { call, refusalIn, type ServedIndex } from '../app-server/thread-calls.ts'
import type { Home } from '../home/home.ts'
import { nameOf } from '../index/threads.ts'

const GIVEN_NAMES = { schema: z.object({ names: z.record(z.string(), z.string()) }) }

/** Gives a conversation its name on a stand-by. Codex then makes none up, so any other name there is the user's. */
export async function giveName(
  home: Home,
  standBy: ServedIndex,
  folder: string,
  id: string,
  name: string,
): Promise<void> {
  if (nameOf(await standBy.threads.get(id)) !== null) return
  await call(standBy.server, 'name/set', id, { name }).catch(refusalIn)
  if (nameOf(await standBy.threads.get(id)) === null) return
  const names = { ...(await readGivenNames(home, folder)), [id]: name }
  await writeStored(pathIn(home, folder), GIVEN_NAMES, { names })
}

/** The names that Tender has given on a stand-by, by conversation. */
export async function readGivenNames(home: Home, folder: string): Promise<Record<string, string>> {
  const stored = await readStored(pathIn(home, folder), GIVEN_NAMES)
  return stored.kind === 'found' ? stored.value.names : {}
}

function pathIn({ host }: Home, folder: string): string {
  return host.outsidePath(host.path.join(folder, 'given-names.json'))
}
