import { rm } from 'node:fs/promises'
import { basename, join } from 'node:path'
import * as z from 'zod'
import type { Home } from '../../codex/home.ts'
import { namesIn } from '../../storage/folders.ts'
import { identitySchema } from '../../process/identity.ts'
import type { Run } from '../../process/run.ts'
import type { JsonObject } from '../../storage/format.ts'
import { readStored, removeStored, writeStored } from '../../storage/stored-file.ts'
import { changeSchema } from './plan.ts'

/** An empty index of Codex's own making, for one Codex process on a home whose real index is not ready. */
export interface StandBy {
  id: string
  /** The SQLite folder, on the home's host. */
  folder: string
  /** Whether a Codex that the agent starts is pointed at it too. */
  lentToTools: boolean
}

const stageSchema = z.discriminatedUnion('kind', [
  /** `owner` is the Tender that may still start a Codex on it, until it is released. */
  z.object({ kind: z.enum(['making', 'open']), owner: identitySchema.nullable() }),
  /** Any of the changes, forks included, may have been carried out already. */
  z.object({ kind: z.literal('planned'), changes: z.array(changeSchema) }),
  /** Only the deleting of the folder is left, and the report. */
  z.object({
    kind: z.literal('verified'),
    conversations: z.number(),
    forks: z.array(z.object({ from: z.string(), to: z.string(), name: z.string() })),
  }),
  /** Handed back but for its queued messages. The folder is the user's to delete. */
  z.object({ kind: z.literal('kept') }),
])

export type Stage = z.infer<typeof stageSchema>

const recordSchema = z.object({
  id: z.string().regex(/^[0-9a-f]{32}$/),
  home: z.string(),
  folder: z.string(),
  /** Above that of every stand-by that was there when this one was made. The later one's names and goals win. */
  order: z.number(),
  stage: stageSchema,
})

const RECORD = {
  schema: recordSchema,
  migrations: [({ createdAt, ...rest }: JsonObject) => ({ ...rest, order: createdAt })],
}

export type StandByRecord = z.infer<typeof recordSchema>

/** The records of one index's stand-bys. A record is written before its folder is made, and removed after it. */
export class StandByRecords {
  readonly folder: string
  readonly #run: Run
  readonly #home: Home

  constructor(run: Run, home: Home) {
    this.folder = join(run.dataFolder, 'stand-bys', home.key)
    this.#run = run
    this.#home = home
  }

  /** Oldest first. One that cannot be read is left alone, with its folder. */
  async list(): Promise<StandByRecord[]> {
    const records: StandByRecord[] = []
    for (const name of await namesIn(this.folder)) {
      if (!/^[0-9a-f]{32}\.json$/.test(name)) continue
      const stored = await readStored(join(this.folder, name), RECORD)
      if ('cause' in stored) this.#run.log(`A stand-by is left as it is: ${stored.cause}`)
      if (stored.kind === 'found' && stored.value.home === this.#home.path) records.push(stored.value)
    }
    return records.sort((a, b) => a.order - b.order)
  }

  write(record: StandByRecord): Promise<void> {
    return writeStored(join(this.folder, `${record.id}.json`), RECORD, record)
  }

  async remove({ id, folder }: StandByRecord, onDeleted?: () => void): Promise<void> {
    const outside = this.#home.host.outsidePath(folder)
    if (basename(outside) !== id) throw new Error(`${folder} is not a stand-by's folder.`)
    await rm(outside, { recursive: true, force: true })
    onDeleted?.()
    await removeStored(join(this.folder, `${id}.json`), RECORD)
  }
}
