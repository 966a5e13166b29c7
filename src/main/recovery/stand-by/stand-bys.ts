import { EventEmitter } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import type { HandBackReport } from '../../../shared/stand-by.ts'
import { foreignLock } from '../../../shared/words/stand-by.ts'
import type { Home } from '../../codex/home.ts'
import { ShuttingDownError } from '../../process/children.ts'
import { randomId } from '../../process/identity.ts'
import type { OwnerLock } from '../../process/owner-lock.ts'
import type { Shutdown } from '../../process/shutdown.ts'
import type { Recovery } from '../recovery.ts'
import { approachGate, type Gate } from '../start-gate.ts'
import { noteEarlier } from './earlier.ts'
import { makeEmptyIndex } from './empty-index.ts'
import { HandBack } from './hand-back.ts'
import { hasWorkedOn, isInUse } from './in-use.ts'
import { type StandBy, type StandByRecord, StandByRecords } from './records.ts'
import { followRedirects } from './redirects.ts'
import { exists } from '../../codex/rollout-files.ts'

/** Another Tender's lock and another Tender's children give no event. */
const POLL_MS = 250

/** Makes stand-bys, and hands their work back to the real index. Emits `report` for each hand-back. */
export class StandBys extends EventEmitter<{ report: [HandBackReport] }> {
  readonly #recovery: Recovery
  readonly #releases = new Map<string, () => Promise<void>>()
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
    const owner = run.children.self
    const making: StandByRecord = {
      id,
      home: home.path,
      folder,
      order: ((await records.list()).at(-1)?.order ?? 0) + 1,
      stage: { kind: 'making', owner },
    }
    await records.write(making)
    try {
      await makeEmptyIndex(run, gate, making)
      await noteEarlier(home, folder)
      await records.write({ ...making, stage: { kind: 'open', owner } })
    } catch (error) {
      await records.remove(making)
      throw error
    }
    this.#releases.set(id, () => records.write({ ...making, stage: { kind: 'open', owner: null } }))
    // A Codex that the agent starts would have memories on, and nothing in its environment can turn them off.
    const hasMemories = await exists(home, host.path.join(home.path, 'memories'))
    return { id, folder, lentToTools: !hasMemories }
  }

  /** Says that no further Codex will be started on it. One that still runs keeps it from being handed back. */
  async release({ id }: StandBy): Promise<void> {
    const release = this.#releases.get(id)
    this.#releases.delete(id)
    await release?.()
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

  /**
   * Waits for the hand-back of every stand-by that has worked on a conversation, and so for any Codex that still runs
   * there, in which case `onWait` is called. Gives the id under which the conversation goes on.
   */
  async resumable(home: Home, conversationId: string, signal?: AbortSignal, onWait?: () => void): Promise<string> {
    const { run } = this.#recovery
    const records = new StandByRecords(run, home)
    const tried = new Set<string>()
    let waited = false
    for (;;) {
      const untried = (await records.list()).filter(({ id }) => !tried.has(id))
      const due = await filter(untried, (record) => hasWorkedOn(home, record, conversationId))
      if (due.length === 0) return followRedirects(records.folder, home, conversationId)
      if ((await filter(due, (record) => isInUse(run, record))).length === 0) {
        for (const { standBy } of await this.handBack(home, signal)) tried.add(standBy)
      } else {
        // Another Tender's hand-back runs Codex on it too, but is soon over.
        if (!waited && due.some(({ stage }) => stage.kind === 'open')) onWait?.()
        waited = true
        await sleep(POLL_MS, undefined, { signal })
      }
      this.#ending.signal.throwIfAborted()
    }
  }

  /** Only on the user's word. */
  releaseUnknownLock(home: Home): Promise<void> {
    return this.#lockOf(home).releaseUnknown()
  }

  endWith(shutdown: Shutdown): void {
    shutdown.add('stop-starting', 'stop handing back', () => this.#ending.abort(new ShuttingDownError()))
    shutdown.add('release', 'end the hand-back', () => Promise.allSettled(this.#working))
  }

  /** One that is kept for its queue has been reported, and is looked at again only once its folder is gone. */
  async #finished(home: Home): Promise<StandByRecord[]> {
    const { run } = this.#recovery
    return filter(await new StandByRecords(run, home).list(), async (record) =>
      record.stage.kind === 'kept' ? !(await exists(home, record.folder)) : !(await isInUse(run, record)),
    )
  }

  #lockOf(home: Home): OwnerLock {
    return this.#recovery.run.lock(`hand-back-${home.key}`)
  }

  async #underLock(gate: Gate, signal?: AbortSignal): Promise<HandBackReport[]> {
    const { home } = gate
    const reports: HandBackReport[] = []
    const tell = (report: HandBackReport): void => {
      // A hand-back that the shutdown has cut short is no failure. The next run finishes it.
      if (report.kept?.reason.kind === 'failed' && this.#ending.signal.aborted) return
      reports.push(report)
      this.emit('report', report)
    }
    const lock = this.#lockOf(home)
    for (let attempt = await lock.acquire(); attempt.kind === 'held'; attempt = await lock.acquire()) {
      const { liveness } = attempt.holder
      if (liveness.kind === 'unknown') {
        const reason = { kind: 'failed', cause: foreignLock(liveness.cause) } as const
        for (const { id, folder } of await this.#finished(home)) {
          tell({ standBy: id, home: home.path, conversations: 0, forks: [], kept: { folder, reason } })
        }
      }
      if (liveness.kind === 'unknown' || this.#ending.signal.aborted) return reports
      await sleep(POLL_MS, undefined, { signal })
    }
    try {
      for (const record of await this.#finished(home)) {
        if (!this.#ending.signal.aborted) await new HandBack(this.#recovery, gate, record).run(tell, signal)
      }
      return reports
    } finally {
      await lock.release()
    }
  }
}

async function filter<T>(items: T[], test: (item: T) => Promise<boolean>): Promise<T[]> {
  const passed = await Promise.all(items.map(test))
  return items.filter((_, at) => passed[at])
}
