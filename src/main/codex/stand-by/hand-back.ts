import { messageOf } from '../../../shared/errors.ts'
import type { HandBackReport, KeptReason } from '../../../shared/codex/stand-by.ts'
import { type AppServer, AppServerEnded } from '../app-server/app-server.ts'
import { readRenamings } from '../index/renamings.ts'
import { exists } from '../home/host-files.ts'
import { rolloutExists } from '../index/rollout-files.ts'
import { call, refusalIn, type ServedIndex, setArchived } from '../app-server/thread-calls.ts'
import { Threads } from '../index/threads.ts'
import type { Run } from '../../process/run.ts'
import type { Gate } from '../recovery/start-gate.ts'
import { applyChange, isMoved, verifyChange } from './changes.ts'
import { findForks, forkOn } from './fork.ts'
import { withStandByServer } from './own-server.ts'
import { type Change, type Indexes, planChanges } from './plan.ts'
import { type Stage, type StandByRecord, StandByRecords } from './records.ts'
import { addRedirect, wasForked } from './redirects.ts'
import { readWork } from './work.ts'

/** One attempt at one finished stand-by, from whatever stage it has reached. The caller holds the lock. */
export class HandBack {
  readonly record: StandByRecord
  /** What has been verified so far. */
  readonly done: Omit<HandBackReport, 'standBy' | 'home' | 'kept'> = { conversations: 0, forks: [] }
  readonly #run: Run
  readonly #gate: Gate
  readonly #records: StandByRecords
  readonly #tell: (report: HandBackReport) => void
  /** By conversation. One that fails holds up no other. */
  readonly #failures = new Map<string, string>()

  /** A report is given before the record moves on, so that a crash cannot swallow it. */
  constructor(run: Run, gate: Gate, record: StandByRecord, tell: (report: HandBackReport) => void) {
    this.record = record
    this.#run = run
    this.#gate = gate
    this.#records = new StandByRecords(run, gate.home)
    this.#tell = tell
  }

  /** False if it has been verified already, if Codex never ran on it, or if the user has deleted it. */
  async needsIndex(): Promise<boolean> {
    const { stage, folder } = this.record
    return (stage.kind === 'open' || stage.kind === 'planned') && exists(this.#gate.home, folder)
  }

  /** For one that needs no index. */
  finish(): Promise<void> {
    const { stage } = this.record
    if (stage.kind !== 'verified') return this.#records.remove(this.record)
    const { kind: _, ...done } = stage
    return this.#records.remove(this.record, () => this.#report(null, done))
  }

  /** Copies a stand-by's work into the real index. `server` runs on the real index. */
  async transfer(server: AppServer): Promise<void> {
    const { home } = this.#gate
    const { folder, stage } = this.record
    const [real, standBy] = await Promise.all([Threads.in(home, home.sqliteHome), Threads.in(home, folder)])
    const damage = await standBy.findDamage()
    if (damage) throw new Error(`The stand-by's database is damaged: ${damage}`)
    const [work, renamings] = await Promise.all([readWork(home, folder), readRenamings(home)])
    const indexes = {
      home,
      real,
      standBy,
      work,
      renamings,
      wasForked: (id: string) => wasForked(this.#records.folder, id),
    }
    const side = { server, threads: real }

    const changes = stage.kind === 'planned' ? stage.changes : await this.#plan(indexes, side)
    const forks = changes.some(({ rewound }) => rewound)
      ? await findForks(indexes, this.record)
      : new Map<string, string>()
    await this.#prepare(indexes, changes, forks)
    await this.#each(changes, (change) => this.#apply(side, change, forks.get(change.id)))
    if (this.#failures.size > 0) {
      // A later attempt must not undo what the user does meanwhile to those that went well.
      await this.#reach({ kind: 'planned', changes: changes.filter(({ id }) => this.#failures.has(id)) })
      throw new Error([...this.#failures].map(([id, cause]) => `Conversation ${id}: ${cause}`).join('\n'))
    }

    const messages = await standBy.queuedMessages()
    if (messages > 0) {
      this.#report({ kind: 'queued', messages })
      return this.#reach({ kind: 'kept' })
    }
    await this.#reach({ kind: 'verified', ...this.done })
    await this.#records.remove(this.record, () => this.#report(null))
  }

  /**
   * Works out what has to be copied for each conversation. Missing conversations are added first, since only then does
   * it show which file the real index takes for them.
   */
  async #plan(indexes: Indexes, real: ServedIndex): Promise<Change[]> {
    const added = new Set<string>()
    for (const { id, path } of await indexes.standBy.paths()) {
      if ((await real.threads.find(id)) || !(await rolloutExists(indexes.home, path))) continue
      added.add(id)
      // A refusal comes up again with the conversation's change.
      await call(real.server, 'read', id).catch(refusalIn)
    }
    const changes = await planChanges(indexes, added)
    await this.#reach({ kind: 'planned', changes })
    return changes
  }

  /** The part that only the stand-by can do: to fork, and to put files back where the real index expects them. */
  async #prepare(indexes: Indexes, changes: Change[], forks: Map<string, string>): Promise<void> {
    const due: Change[] = []
    await this.#each(changes, async (change) => {
      if (change.rewound || (await isMoved(indexes, change.id))) due.push(change)
    })
    if (due.length === 0) return
    await withStandByServer(this.#run, this.#gate, this.record, (server) =>
      this.#each(due, async ({ id, rewound }) => {
        const side = { server, threads: indexes.standBy }
        if (rewound && !forks.has(id)) forks.set(id, await forkOn(side, this.record, id))
        if (await isMoved(indexes, id)) await setArchived(side, id, (await indexes.real.get(id)).archived)
      }),
    )
  }

  async #apply(real: ServedIndex, change: Change, fork: string | undefined): Promise<void> {
    const { home } = this.#gate
    const isWhole = await applyChange(home, real, change, fork)
    await verifyChange(home, real.threads, change, fork)
    if (fork) {
      await addRedirect(this.#records.folder, home, change.id, fork)
      this.done.forks.push({ from: change.id, to: fork, name: change.name ?? '' })
    }
    if (!isWhole) (this.done.shortTranscripts ??= []).push(fork ?? change.id)
    if (change.keptName) (this.done.keptNames ??= []).push(change.keptName)
    this.done.conversations += 1
  }

  async #each(changes: Change[], step: (change: Change) => Promise<void>): Promise<void> {
    for (const change of changes.filter(({ id }) => !this.#failures.has(id))) {
      await step(change).catch((error: unknown) => {
        if (error instanceof AppServerEnded) throw error
        this.#failures.set(change.id, messageOf(error))
      })
    }
  }

  #report(reason: KeptReason | null, done = this.done): void {
    const { id, folder } = this.record
    this.#tell({ standBy: id, home: this.#gate.home.path, ...done, kept: reason && { folder, reason } })
  }

  #reach(stage: Stage): Promise<void> {
    return this.#records.write({ ...this.record, stage })
  }
}
