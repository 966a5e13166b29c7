import { join } from 'node:path'
import * as z from 'zod'
import type { Home } from '../../codex/home.ts'
import { readStored, writeStored } from '../../storage/stored-file.ts'
import { rolloutModifiedAt } from '../../codex/rollout-files.ts'
import { Threads } from '../../codex/threads.ts'

/** `modifiedAt` is that of the original's file. Once the user has gone on with the original, it stands for itself. */
const schema = z.object({
  forks: z.record(z.string(), z.object({ to: z.string(), modifiedAt: z.number().nullable() })),
})

const REDIRECTS = { schema }

/** Notes that a rewound conversation goes on as its fork. The caller holds the hand-back's lock. */
export async function addRedirect(folder: string, home: Home, real: Threads, from: string, to: string): Promise<void> {
  const modifiedAt = await rolloutModifiedAt(home, (await real.get(from)).rollout_path)
  const forks = { ...(await read(folder)), [from]: { to, modifiedAt } }
  await writeStored(pathIn(folder), REDIRECTS, { forks })
}

export async function followRedirects(folder: string, home: Home, id: string): Promise<string> {
  const redirect = (await read(folder))[id]
  if (!redirect) return id
  const real = await Threads.in(home, home.sqliteHome).catch(() => null)
  if (real === null) return followRedirects(folder, home, redirect.to)
  const [original, fork] = await Promise.all([real.find(id), real.find(redirect.to)])
  const modifiedAt = original && (await rolloutModifiedAt(home, original.rollout_path))
  const wentOn = modifiedAt !== null && modifiedAt > (redirect.modifiedAt ?? 0)
  return fork && !wentOn ? followRedirects(folder, home, fork.id) : id
}

async function read(folder: string): Promise<z.infer<typeof schema>['forks']> {
  const stored = await readStored(pathIn(folder), REDIRECTS)
  if ('cause' in stored) throw new Error(stored.cause)
  return stored.kind === 'found' ? stored.value.forks : {}
}

function pathIn(folder: string): string {
  return join(folder, 'forks.json')
}
