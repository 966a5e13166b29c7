import { join } from 'node:path'
import pLimit from 'p-limit'
import * as z from 'zod'
import { isInterrupted, type Verdict } from '../../../shared/codex/index-status.ts'
import { type Failure, FAILURE_KINDS } from '../../../shared/codex/start-failures.ts'
import type { Run } from '../../process/run.ts'
import { readStored, writeStored } from '../../storage/stored-file.ts'

const failureSchema = z.object({ kind: z.enum(FAILURE_KINDS), detail: z.string(), paths: z.array(z.string()) })

const schema = z.object({
  /** The fingerprint of the Codex that last started on this index by itself. */
  codex: z.string().nullable(),
  bytesPerSecond: z.number().positive().nullable(),
  /** Why the last supervisor gave up, and the index as it was then. */
  gaveUp: z.object({ failure: failureSchema, evidence: z.string() }).nullable(),
  /** The files in `db-backups` that need no report. Null until Tender has looked. */
  setAside: z.array(z.string()).nullable().default(null),
  /** A Codex, and the damaged files that it did not rebuild when it was told to. */
  keptDamage: z.string().nullable().default(null),
})

const MEMORY = { schema }

/** What Tender has learnt about one index. Losing it costs an estimate and one extra start. */
export type IndexMemory = z.infer<typeof schema>

const BLANK: IndexMemory = { codex: null, bytesPerSecond: null, gaveUp: null, setAside: null, keptDamage: null }

/** Each change reads the file and writes it back, so they take turns. */
const inTurn = pLimit(1)

export async function readIndexMemory(run: Run, key: string): Promise<IndexMemory> {
  const stored = await readStored(pathOf(run, key), MEMORY)
  return stored.kind === 'found' ? stored.value : BLANK
}

export function updateIndexMemory(run: Run, key: string, learnt: Partial<IndexMemory>): Promise<void> {
  return inTurn(async () => {
    const stored = await readStored(pathOf(run, key), MEMORY)
    if (stored.kind === 'newer') return
    const memory = { ...(stored.kind === 'found' ? stored.value : BLANK), ...learnt }
    await writeStored(pathOf(run, key), MEMORY, memory).catch((error: unknown) =>
      run.log('Could not save what was learnt', error),
    )
  })
}

/**
 * Puts on record why the supervisor gave up. After damage, no Codex counts as known to the index, so that the one that
 * makes a new database runs alone.
 */
export function rememberGivingUp(run: Run, key: string, failure: Failure, verdict: Verdict): Promise<void> {
  const gaveUp = { failure, evidence: evidenceIn(verdict) }
  return updateIndexMemory(run, key, { gaveUp, ...(failure.kind === 'damaged' && { codex: null }) })
}

/** Why the last supervisor gave up, unless the index has changed since. */
export async function standingFailure(run: Run, key: string, verdict: Verdict): Promise<Failure | null> {
  const { gaveUp } = await readIndexMemory(run, key)
  return gaveUp?.evidence === evidenceIn(verdict) ? gaveUp.failure : null
}

function evidenceIn(verdict: Verdict): string {
  return `${verdict.database} ${isInterrupted(verdict) ? verdict.leaseExpiresAt : verdict.state}`
}

function pathOf(run: Run, key: string): string {
  return join(run.dataFolder, 'indexes', `${key}.json`)
}
