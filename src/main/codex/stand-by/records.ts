import { mkdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import * as z from 'zod'
import { handedBackSchema, keptNameSchema } from '../../../shared/codex/stand-by.ts'
import { identitySchema } from '../../process/identity.ts'
import type { Run } from '../../process/run.ts'
import { namesIn } from '../../storage/folders.ts'
import type { JsonObject } from '../../storage/format.ts'
import { readStored, removeStored, writeStored } from '../../storage/stored-file.ts'
import type { Home } from '../home/home.ts'
import { goalSchema } from '../index/threads.ts'
import type { StandByIndex } from '../recovery/codex-command.ts'

/** An empty index of Codex's own making, for one Codex at a time on a home whose real index is not ready. */
export interface StandBy extends StandByIndex {
  id: string
}

/** What the real index has to learn about one conversation. A null leaves what is there. */
const changeSchema = z.object({
  id: z.string(),
  archived: z.boolean(),
  /** It goes on as a fork, which gets the name, the section and the goal. */
  rewound: z.boolean(),
  name: z.string().nullable(),
  section: z.string().nullable(),
  goal: goalSchema.nullable(),
  /** Its earlier name stays, in place of the one that Codex seems to have made up on the stand-by. */
  keptName: keptNameSchema.optional(),
})

export type Change = z.infer<typeof changeSchema>

const stageSchema = z.discriminatedUnion('kind', [
  /** `owner` is the Tender that may still start a Codex on it, until it is released. `resumes` is the conversation that it was last opened for. */
  z.object({ kind: z.enum(['making', 'open']), owner: identitySchema.nullable(), resumes: z.string().optional() }),
  /** Any of the changes, forks included, may have been carried out already. */
  z.object({ kind: z.literal('planned'), changes: z.array(changeSchema) }),
  /** Only the deleting of the folder is left, and the report. */
  handedBackSchema.extend({ kind: z.literal('verified') }),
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

export type ListedRecord = StandByRecord & {
  /** Why its record cannot be read. It then counts as open. */
  damage?: { cause: string; isNewer: boolean }
}

/** The records of one index's stand-bys. A record is written before its folder is made, and removed after it. */
export class StandByRecords {
  readonly folder: string
  readonly #home: Home

  constructor(run: Run, home: Home) {
    this.folder = join(run.dataFolder, 'stand-bys', home.key)
    this.#home = home
  }

  /** The home's stand-bys, oldest first. A folder without a record counts as finished, so its work is not lost. */
  async list(): Promise<ListedRecord[]> {
    const records: ListedRecord[] = []
    const ids = (await namesIn(this.folder)).flatMap((name) => /^([0-9a-f]{32})(\.json)?$/.exec(name)?.[1] ?? [])
    for (const id of new Set(ids)) {
      const blank = await this.blank(id, 0, { kind: 'open', owner: null })
      const stored = await readStored(this.pathOf(id), RECORD)
      if (stored.kind === 'missing') records.push(blank)
      else if (stored.kind !== 'found') {
        records.push({ ...blank, damage: { cause: stored.cause, isNewer: stored.kind === 'newer' } })
      } else if (stored.value.home === this.#home.path) {
        // The stored folder is out of date once the data folder has been moved or copied.
        records.push({ ...stored.value, id, folder: blank.folder })
      }
    }
    return records.sort((a, b) => a.order - b.order)
  }

  /** A record that is not written yet. */
  async blank(id: string, order: number, stage: Stage): Promise<StandByRecord> {
    const { host, path } = this.#home
    // SQLite cannot lock a file across the border of a WSL distro.
    const parent = host.id === 'local' ? this.folder : host.path.join(await host.userHome(), '.tender', 'stand-bys')
    return { id, home: path, folder: host.path.join(parent, id), order, stage }
  }

  pathOf(id: string): string {
    return join(this.folder, `${id}.json`)
  }

  async write(record: StandByRecord): Promise<void> {
    await writeStored(this.pathOf(record.id), RECORD, record)
    // An empty folder stands for the one in the distro, so that it too is found without its record.
    if (this.#home.host.id !== 'local') await mkdir(join(this.folder, record.id), { recursive: true })
  }

  async remove({ id, folder }: StandByRecord, onDeleted?: () => void): Promise<void> {
    for (const path of new Set([this.#home.host.outsidePath(folder), join(this.folder, id)])) {
      await rm(path, { recursive: true, force: true })
    }
    onDeleted?.()
    await removeStored(this.pathOf(id), RECORD)
  }
}
