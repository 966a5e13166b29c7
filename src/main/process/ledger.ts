import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import * as z from 'zod'
import { readAllStored, removeAbandonedDrafts, writeStored } from '../storage/stored-file.ts'
import { identitySchema, processRefSchema } from './identity.ts'

/** `call` is a short job, such as git. `terminal` is an agent that the CLI runs in its own terminal. */
export const ROLES = ['pane', 'task', 'claimant', 'call', 'terminal', 'guardian'] as const

export type Role = (typeof ROLES)[number]

/**
 * A child's record. Its format is frozen: a later Tender may add keys and roles, but never changes or drops one,
 * so that any Tender can tell where another's child runs and whether it lives. Added keys are written back as they are.
 */
const recordSchema = z.looseObject({
  /** The random id in the child's environment. */
  id: z.string(),
  /** One of `ROLES`, unless a newer Tender wrote it. */
  role: z.string(),
  /** What the child serves: a pane's id, a task's name, an index's key. */
  subject: z.string(),
  label: z.string(),
  /** The real path of the workspace that cannot be removed while the child lives. */
  workspace: z.string().nullable(),
  /** The id of the stand-by that cannot be handed back while the child lives. */
  standBy: z.string().nullable(),
  /** Null once a claimant has been left to finish by itself. */
  owner: identitySchema.nullable(),
  hostId: z.string(),
  leader: identitySchema,
  /** The leader's PID, unless the child shares Tender's terminal, and so its session. */
  session: z.int().nonnegative(),
  /** Processes that a stop has proved to be ours. They are saved because ending the leader may remove the proof. */
  members: z.array(processRefSchema),
})

const RECORD = { schema: recordSchema, frozen: true }

export type ChildRecord = z.infer<typeof recordSchema>

/**
 * Whether a child is left running when its Tender has died. Stopping a claimant would wedge the index for another
 * lease, a guardian is busy with the sweep, and a role that only a newer Tender knows may be like either.
 */
export function outlivesOwner({ role }: ChildRecord): boolean {
  return role === 'claimant' || role === 'guardian' || !ROLES.some((known) => known === role)
}

export interface LedgerContents {
  records: ChildRecord[]
  /** Each of these may stand for a living child. */
  unreadable: { id: string; cause: string }[]
}

/** One file per child, shared by every Tender on a data folder. A record outlives all that its child started. */
export class Ledger {
  readonly #folder: string

  constructor(dataFolder: string) {
    this.#folder = join(dataFolder, 'children')
  }

  write(record: ChildRecord): Promise<void> {
    return writeStored(this.#path(record.id), RECORD, record)
  }

  remove(id: string): Promise<void> {
    return rm(this.#path(id), { force: true })
  }

  async read(): Promise<LedgerContents> {
    const contents: LedgerContents = { records: [], unreadable: [] }
    for (const stored of await readAllStored(this.#folder, RECORD)) {
      const { id } = stored
      if (stored.kind === 'missing') continue
      if (stored.kind !== 'found') contents.unreadable.push({ id, cause: stored.cause })
      else if (stored.value.id === id) contents.records.push(stored.value)
      else contents.unreadable.push({ id, cause: `${this.#path(id)} describes another child` })
    }
    return contents
  }

  removeAbandonedDrafts(): Promise<void> {
    return removeAbandonedDrafts(this.#folder)
  }

  #path(id: string): string {
    return join(this.#folder, `${id}.json`)
  }
}
