import { join } from 'node:path'
import * as z from 'zod'
import { FAILURE_KINDS } from '../../shared/start-failures.ts'
import type { Run } from '../process/run.ts'
import { readStored, writeStored } from '../process/stored-file.ts'

const schema = z.object({
  /** The fingerprint of the Codex that last started on this index by itself. */
  codex: z.string().nullable(),
  bytesPerSecond: z.number().positive().nullable(),
  /** Why the last supervisor gave up, until a claimant runs again. */
  gaveUp: z.object({ kind: z.enum(FAILURE_KINDS), detail: z.string(), paths: z.array(z.string()) }).nullable(),
})

const MEMORY = { version: 1, schema }

/** What Tender has learnt about one index. Losing it costs an estimate and one extra start. */
export type IndexMemory = z.infer<typeof schema>

const BLANK: IndexMemory = { codex: null, bytesPerSecond: null, gaveUp: null }

export async function recall(run: Run, key: string): Promise<IndexMemory> {
  const stored = await readStored(pathOf(run, key), MEMORY)
  return stored.kind === 'found' ? stored.value : BLANK
}

export async function remember(run: Run, key: string, learnt: Partial<IndexMemory>): Promise<void> {
  const stored = await readStored(pathOf(run, key), MEMORY)
  if (stored.kind === 'newer') return
  const memory = { ...(stored.kind === 'found' ? stored.value : BLANK), ...learnt }
  await writeStored(pathOf(run, key), MEMORY, memory).catch((error: unknown) =>
    run.log('Could not save what was learnt', error),
  )
}

function pathOf(run: Run, key: string): string {
  return join(run.dataFolder, 'indexes', `${key}.json`)
}
