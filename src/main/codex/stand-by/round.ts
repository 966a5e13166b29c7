import { statfs } from 'node:fs/promises'
import { messageOf } from '../../../shared/errors.ts'
import type { HandBackReport } from '../../../shared/codex/stand-by.ts'
import { doubtText, foreignLock, noSpaceText } from '../../../shared/codex/words/stand-by.ts'
import type { Home } from '../home/home.ts'
import { exists } from '../home/host-files.ts'
import type { Recovery } from '../recovery/recovery.ts'
import { shortCall } from '../recovery/short-call.ts'
import type { Gate } from '../recovery/start-gate.ts'
import { HandBack } from './hand-back.ts'
import { leftoverCall, useOf } from './in-use.ts'
import { type StandByRecord, StandByRecords } from './records.ts'
import { acquireHandBackLock, handBackLock, type Pause } from './waits.ts'

/** Less than a stand-by's databases need to be opened. */
const FULL_BELOW_BYTES = 256 * 1024

export interface RoundOptions {
  tell(report: HandBackReport): void
  pause: Pause
  /** The caller's. */
  signal?: AbortSignal
  /** The shutdown's. */
  ending: AbortSignal
}

/** One hand-back of all of an index's finished stand-bys, under its lock and through one app-server. */
export class Round {
  readonly #recovery: Recovery
  readonly #home: Home
  readonly #options: RoundOptions
  readonly #settled = new Set<string>()

  constructor(recovery: Recovery, home: Home, options: RoundOptions) {
    this.#recovery = recovery
    this.#home = home
    this.#options = options
  }

  /** The stand-bys that are finished. Those of which that cannot be told are reported as kept. */
  async due(): Promise<StandByRecord[]> {
    const { run } = this.#recovery
    const due: StandByRecord[] = []
    for (const record of await new StandByRecords(run, this.#home).list()) {
      // One that is kept for its queue has been reported, and is looked at again only once its folder is gone.
      if (record.stage.kind === 'kept' && (await exists(this.#home, record.folder))) continue
      const use = await useOf(run, this.#home, record)
      if (use === null) due.push(record)
      else if (!('pid' in use) && record.stage.kind !== 'making') this.#keep([record], doubtText(use))
    }
    return due
  }

  /** Rejects only if the caller's signal is aborted. */
  async run(gate: Gate): Promise<void> {
    const { run } = this.#recovery
    const { pause, ending } = this.#options
    const lock = handBackLock(run, this.#home)
    try {
      const doubt = await acquireHandBackLock(lock, (wait) => pause(wait).then(() => ending.throwIfAborted()))
      if (doubt !== null) return this.#keep(await this.due(), foreignLock(doubt))
      await this.#handBack(gate).finally(() => lock.release())
    } catch (error) {
      this.#options.signal?.throwIfAborted()
      this.#keep(await this.due(), await this.#causeOf(error))
    }
  }

  async #handBack(gate: Gate): Promise<void> {
    const { run } = this.#recovery
    const { pause, signal, ending } = this.#options
    const due = await this.due()
    for (let call; (call = await leftoverCall(run, this.#home, due)); await pause(call)) {
      if (ending.aborted) return
      if (!('pid' in call)) return this.#keep(due, doubtText(call))
    }

    const transfers: HandBack[] = []
    for (const record of due) {
      const handBack = new HandBack(run, gate, record, (report) => this.#tell(report))
      if (await handBack.needsIndex()) transfers.push(handBack)
      else await this.#attempt(record, handBack.finish())
    }
    const last = transfers.at(-1)
    if (!last || ending.aborted) return
    // The server is on record under the last one, which is still there for as long as any is.
    const options = { label: "Adding a stand-by's work", standBy: last.record.id, signal }
    await shortCall(this.#recovery, this.#home, options, async (server) => {
      for (const handBack of transfers) {
        if (!ending.aborted) await this.#attempt(handBack.record, handBack.transfer(server), handBack)
      }
    })
  }

  /** One that fails holds up no other. */
  async #attempt(record: StandByRecord, work: Promise<void>, handBack?: HandBack): Promise<void> {
    await work.catch(async (error: unknown) => this.#keep([record], await this.#causeOf(error), handBack?.done))
  }

  /** Words a failure for the user. On a full disk, SQLite and Codex may say no more than "disk I/O error". */
  async #causeOf(error: unknown): Promise<string> {
    const { dataFolder } = this.#recovery.run
    const disk = await statfs(dataFolder).catch(() => null)
    const isFull = disk !== null && disk.bavail * disk.bsize < FULL_BELOW_BYTES
    return isFull ? `${messageOf(error)}\n${noSpaceText(dataFolder)}` : messageOf(error)
  }

  #keep(records: StandByRecord[], cause: string, done: HandBack['done'] = { conversations: 0, forks: [] }): void {
    // A hand-back that the shutdown has cut short is no failure. The next run finishes it.
    if (this.#options.ending.aborted) return
    for (const { id, folder } of records.filter((record) => !this.#settled.has(record.id))) {
      this.#tell({ standBy: id, home: this.#home.path, ...done, kept: { folder, reason: { kind: 'failed', cause } } })
    }
  }

  #tell(report: HandBackReport): void {
    this.#settled.add(report.standBy)
    this.#options.tell(report)
  }
}
