import { messageOf } from '../../../shared/errors.ts'
import type { Fork, HandBackReport, KeptReason } from '../../../shared/stand-by.ts'
import { type AppServer, AppServerEnded } from '../../codex/app-server.ts'
import { appServerCommand } from '../claimant.ts'
import { onStandBy } from '../codex-command.ts'
import type { Recovery } from '../recovery.ts'
import { shortCall, withAppServer } from '../short-call.ts'
import type { Gate } from '../start-gate.ts'
import { applyChange, isMoved, verifyChange } from './changes.ts'
import { findForks, forkOn } from './fork.ts'
import { findGhosts, hasNoFileToLose } from './ghosts.ts'
import { type Change, type Indexes, planChanges } from './plan.ts'
import { type Stage, type StandByRecord, StandByRecords } from './records.ts'
import { addRedirect } from './redirects.ts'
import { readWork } from './work.ts'
import { exists, rolloutExists } from '../../codex/rollout-files.ts'
import { call, ignoreRefusal, setArchived, type Side } from '../../codex/thread-calls.ts'
import { Threads } from '../../codex/threads.ts'

const LABEL = 'Handing a stand-by back'

/** One attempt at one finished stand-by, from whatever stage it has reached. The caller holds the lock. */
export class HandBack {
  readonly #recovery: Recovery
  readonly #gate: Gate
  readonly #records: StandByRecords
  #record: StandByRecord
  #done: { conversations: number; forks: Fork[] } = { conversations: 0, forks: [] }
  /** By conversation. One that fails holds up no other. */
  readonly #failures = new Map<string, string>()

  constructor(recovery: Recovery, gate: Gate, record: StandByRecord) {
    this.#recovery = recovery
    this.#gate = gate
    this.#records = new StandByRecords(recovery.run, gate.home)
    this.#record = record
  }

  /** Never rejects. The report is given before the record moves on, so that a crash cannot swallow it. */
  async run(tell: (report: HandBackReport) => void, signal?: AbortSignal): Promise<void> {
    const { home } = this.#gate
    const { id, folder, stage } = this.#record
    const report = (reason: KeptReason | null): void =>
      tell({ standBy: id, home: home.path, ...this.#done, kept: reason && { folder, reason } })
    try {
      if (stage.kind === 'verified') this.#done = { conversations: stage.conversations, forks: stage.forks }
      else if (stage.kind === 'making' || stage.kind === 'kept' || !(await exists(home, folder))) {
        // Codex never ran on it, or the user has deleted it.
        return await this.#records.remove(this.#record)
      } else {
        const messages = await this.#transfer(signal)
        if (messages > 0) {
          report({ kind: 'queued', messages })
          return await this.#reach({ kind: 'kept' })
        }
        await this.#reach({ kind: 'verified', ...this.#done })
      }
      await this.#records.remove(this.#record, () => report(null))
    } catch (error) {
      report({ kind: 'failed', cause: messageOf(error) })
    }
  }

  /** Gives the number of queued messages, which stay behind. */
  async #transfer(signal?: AbortSignal): Promise<number> {
    const { home } = this.#gate
    const [real, standBy] = await Promise.all([
      Threads.in(home, home.sqliteHome),
      Threads.in(home, this.#record.folder),
    ])
    const damage = await standBy.findDamage()
    if (damage) throw new Error(`The stand-by's database is damaged: ${damage}`)
    const indexes = { home, real, standBy, work: await readWork(home, this.#record.folder) }

    await shortCall(this.#recovery, home, { label: LABEL, standBy: this.#record.id, signal }, async (server) => {
      const side = { server, threads: real }
      const { stage } = this.#record
      const isRetry = stage.kind === 'planned'
      const changes = isRetry ? stage.changes : await this.#plan(indexes, side)
      const forks =
        isRetry && changes.some(({ rewound }) => rewound)
          ? await findForks(indexes, this.#record)
          : new Map<string, string>()
      await this.#prepare(indexes, changes, forks)
      await this.#each(changes, (change) => this.#apply(side, change, forks.get(change.id)))
      await this.#each(await findGhosts(indexes), (ghost) => this.#delete(indexes, side, ghost.id))
      if (this.#failures.size === 0) return
      // A later attempt must not undo what the user does meanwhile to those that went well.
      await this.#reach({ kind: 'planned', changes: changes.filter(({ id }) => this.#failures.has(id)) })
      throw new Error([...this.#failures].map(([id, cause]) => `Conversation ${id}: ${cause}`).join('\n'))
    })
    return standBy.queuedMessages()
  }

  /** Missing conversations are added first, since only then does it show which file the real index takes for them. */
  async #plan(indexes: Indexes, real: Side): Promise<Change[]> {
    const added = new Set<string>()
    for (const { id, path } of await indexes.standBy.paths()) {
      if ((await real.threads.find(id)) || !(await rolloutExists(indexes.home, path))) continue
      added.add(id)
      // A refusal comes up again with the conversation's change.
      await call(real, 'read', id).catch(ignoreRefusal)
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
    await this.#withStandByServer((server) =>
      this.#each(due, async ({ id, rewound }) => {
        const side = { server, threads: indexes.standBy }
        if (rewound && !forks.has(id)) forks.set(id, await forkOn(side, this.#record, id))
        if (await isMoved(indexes, id)) await setArchived(side, id, (await indexes.real.get(id)).archived)
      }),
    )
  }

  async #apply(real: Side, change: Change, fork: string | undefined): Promise<void> {
    const { home } = this.#gate
    await applyChange(real, change, fork)
    await verifyChange(home, real.threads, change, fork)
    if (fork) {
      await addRedirect(this.#records.folder, home, change.id, fork)
      this.#done.forks.push({ from: change.id, to: fork, name: change.name ?? '' })
    }
    this.#done.conversations += 1
  }

  async #delete(indexes: Indexes, real: Side, id: string): Promise<void> {
    if (!(await hasNoFileToLose(indexes, id))) return
    // Deleting a conversation also deletes those that it spawned.
    if (await real.threads.find(id)) await call(real, 'delete', id)
    if (await real.threads.find(id)) throw new Error('The index still shows it.')
    this.#done.conversations += 1
  }

  async #each<T extends { id: string }>(items: T[], step: (item: T) => Promise<void>): Promise<void> {
    for (const item of items.filter(({ id }) => !this.#failures.has(id))) {
      await step(item).catch((error: unknown) => {
        if (error instanceof AppServerEnded) throw error
        this.#failures.set(item.id, messageOf(error))
      })
    }
  }

  #withStandByServer(use: (server: AppServer) => Promise<void>): Promise<void> {
    const { home, executable } = this.#gate
    const { id, folder } = this.#record
    const command = {
      ...appServerCommand(home, executable),
      args: onStandBy(['app-server'], { id, folder, lentToTools: false }),
    }
    return withAppServer(this.#recovery.run, home, command, { label: LABEL, standBy: id }, use)
  }

  async #reach(stage: Stage): Promise<void> {
    this.#record = { ...this.#record, stage }
    await this.#records.write(this.#record)
  }
}
