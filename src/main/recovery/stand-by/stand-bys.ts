import { EventEmitter } from 'node:events'
import { stat } from 'node:fs/promises'
import { setTimeout as sleep } from 'node:timers/promises'
import type { HandBackReport } from '../../../shared/stand-by.ts'
import type { Home } from '../../codex/home.ts'
import { randomId } from '../../process/identity.ts'
import type { Shutdown } from '../../process/shutdown.ts'
import type { Recovery } from '../recovery.ts'
import { approachGate, type Gate } from '../start-gate.ts'
import { makeEmptyIndex } from './empty-index.ts'
import { handBackOne } from './hand-back.ts'
import { isInUse } from './in-use.ts'
import { type StandBy, type StandByRecord, StandByRecords } from './records.ts'

/** Another Tender's lock and another Tender's children give no event. */
const POLL_MS = 250

/** Makes stand-bys, and hands their work back to the real index. Emits `report` for each hand-back. */
export class StandBys extends EventEmitter<{ report: [HandBackReport] }> {
  readonly #recovery: Recovery
  readonly #held = new Map<string, { home: Home; record: StandByRecord }>()
  readonly #ending = new AbortController()
  readonly #working = new Set<Promise<unknown>>()

  constructor(recovery: Recovery) {
    super()
    this.#recovery = recovery
  }

  /** The child that runs on it must carry its id as `standBy`. It is not handed back before `release`. */
  async create(gate: Gate): Promise<StandBy> {
    const { run } = this.#recovery
    const { home } = gate
    const { host } = home
    const records = new StandByRecords(run, home)
    const id = randomId()
    // SQLite cannot lock a file across the border of a WSL distro.
    const parent = host.id === 'local' ? records.folder : host.path.join(await host.userHome(), '.tender', 'stand-bys')
    const folder = host.path.join(parent, id)
    const record = { id, home: home.path, folder, createdAt: Date.now(), owner: run.children.self }
    await records.write(record)
    try {
      await makeEmptyIndex(run, gate, record)
    } catch (error) {
      await records.remove(record)
      throw error
    }
    this.#held.set(id, { home, record })
    const memories = await stat(host.outsidePath(host.path.join(home.path, 'memories'))).catch(() => null)
    return { id, folder, lentToTools: memories === null }
  }

  /** Says that no further Codex will be started on it. One that still runs keeps it from being handed back. */
  async release({ id }: StandBy): Promise<void> {
    const held = this.#held.get(id)
    this.#held.delete(id)
    if (held) await new StandByRecords(this.#recovery.run, held.home).write({ ...held.record, owner: null })
  }

  /** Hands back the home's finished stand-bys, once its index is ready. With none, it resolves at once. */
  async handBack(home: Home, signal?: AbortSignal): Promise<HandBackReport[]> {
    if ((await this.#finished(home)).length === 0) return []
    const gate = await approachGate(this.#recovery, home, { retry: false })
    await gate.opened(signal)
    const work = this.#underLock(gate, signal)
    this.#working.add(work)
    return work.finally(() => this.#working.delete(work))
  }

  /** Waits until a conversation can be resumed on the real index, and gives the id under which it goes on. */
  async resumable(home: Home, conversationId: string, signal?: AbortSignal): Promise<string> {
    await this.handBack(home, signal)
    return conversationId
  }

  endWith(shutdown: Shutdown): void {
    shutdown.add('stop-starting', 'stop handing back', () => this.#ending.abort())
    shutdown.add('release', 'end the hand-back', () => Promise.allSettled(this.#working))
  }

  async #finished(home: Home): Promise<StandByRecord[]> {
    const { run } = this.#recovery
    const records = await new StandByRecords(run, home).list()
    const inUse = await Promise.all(records.map((record) => isInUse(run, record)))
    return records.filter((_, at) => !inUse[at])
  }

  async #underLock({ home }: Gate, signal?: AbortSignal): Promise<HandBackReport[]> {
    const lock = this.#recovery.run.lock(`hand-back-${home.key}`)
    while ((await lock.acquire()).kind === 'held') {
      if (this.#ending.signal.aborted) return []
      await sleep(POLL_MS, undefined, { signal })
    }
    try {
      const reports: HandBackReport[] = []
      for (const record of await this.#finished(home)) {
        const report = await handBackOne(this.#recovery, home, record)
        if (this.#ending.signal.aborted) break
        reports.push(report)
        this.emit('report', report)
      }
      return reports
    } finally {
      await lock.release()
    }
  }
}
