import { EventEmitter } from 'node:events'
import type { HandBackReport } from '../../../shared/codex/stand-by.ts'
import { CANNOT_RESUME, pinnedText } from '../../../shared/codex/words/stand-by.ts'
import { ShuttingDownError } from '../../process/children.ts'
import type { Shutdown } from '../../process/shutdown.ts'
import type { Home } from '../home/home.ts'
import { exists } from '../home/host-files.ts'
import type { Recovery } from '../recovery/recovery.ts'
import { approachGate, type Gate } from '../recovery/start-gate.ts'
import { dueIn, type Round, runRound } from './hand-back.ts'
import { finishedStandBys, hasWorkedOn, mayHaveRewound, whatIsUsing } from './in-use.ts'
import { makeStandBy } from './make-stand-by.ts'
import { type ListedRecord, type StandBy, type StandByRecord, StandByRecords } from './records.ts'
import { CannotResume, findConversation, readyToResume } from './resume.ts'
import { followRedirects } from './rewinds.ts'
import { holdingOf, takeUp } from './take-up.ts'
import { handBackLock, type OnWait, reportingPause } from './waits.ts'

export interface Resumption {
  standBy: StandBy
  /** The whole id under which the conversation goes on. Null if nothing of it has been saved. */
  id: string | null
}

/** Makes stand-bys, and hands their work back to the real index. Emits `report` for each hand-back. */
export class StandBys extends EventEmitter<{ report: [HandBackReport, Home] }> {
  readonly #recovery: Recovery
  readonly #releases = new Map<string, () => Promise<void>>()
  /** The stand-bys that this run has tried to hand back. */
  readonly #tried = new Set<string>()
  readonly #ending = new AbortController()
  readonly #working = new Set<Promise<unknown>>()

  constructor(recovery: Recovery) {
    super()
    this.#recovery = recovery
  }

  /** The child that runs on it must carry its id as `standBy`. It is not handed back before `release`. */
  async create(gate: Gate): Promise<StandBy> {
    return this.#lend(gate.home, await makeStandBy(this.#recovery.run, gate))
  }

  /**
   * Like `create`, to go on with a conversation, given its id or the start of its id. The stand-by that holds work on it
   * is taken up again, if there is one. Rejects with `CannotResume`, and leaves no new stand-by, if that one is in use or
   * if Codex would take the wrong branch.
   */
  async createToResume(gate: Gate, idOrPrefix: string, signal?: AbortSignal, onWait?: OnWait): Promise<Resumption> {
    const { run } = this.#recovery
    const { home } = gate
    const conversation = await findConversation(run, home, idOrPrefix)
    if (conversation === null) return { standBy: await this.create(gate), id: null }
    const { id } = conversation
    if (home.pinnedBy) throw new Error(pinnedText(home.pinnedBy))
    const takenUp = await takeUp(run, home, conversation, reportingPause(run.log, signal, onWait))
    // A hand-back that it waited for may have forked the conversation.
    if (!takenUp && (await followRedirects(run, home, id)) !== id)
      return this.createToResume(gate, idOrPrefix, signal, onWait)

    const record = takenUp ?? (await makeStandBy(run, gate, id))
    try {
      // A new one is on record as resuming it already, so of two that start at once at least one sees the other.
      const other = takenUp ? null : await holdingOf(run, home, conversation, record.id)
      if (other?.kind === 'in-use') throw new CannotResume(other.refusal)
      await readyToResume(run, gate, record, conversation)
    } catch (error) {
      if (takenUp) await this.release(await this.#lend(home, record))
      else await new StandByRecords(run, home).remove(record)
      throw error
    }
    return { standBy: await this.#lend(home, record), id }
  }

  /** Says that no further Codex will be started on it. If that cannot be saved, it rejects and is tried again. */
  async release({ id }: StandBy): Promise<void> {
    const release = this.#releases.get(id)
    this.#releases.delete(id)
    await release?.()
  }

  /** Hands back the home's finished stand-bys, once its index is ready. With none, it resolves at once. */
  async handBack(home: Home, signal?: AbortSignal, onWait?: OnWait): Promise<HandBackReport[]> {
    const onReport = (report: HandBackReport): void => {
      this.#tried.add(report.standBy)
      this.emit('report', report, home)
    }
    const recovery = this.#recovery
    const pause = reportingPause(recovery.run.log, signal, onWait)
    const round: Round = { recovery, home, reports: [], onReport, pause, signal, ending: this.#ending.signal }
    if ((await dueIn(round)).length === 0) return round.reports
    const gate = await approachGate(recovery, home, { retry: false })
    await gate.opened(signal)
    const work = runRound(round, gate)
    this.#working.add(work)
    await work.finally(() => this.#working.delete(work))
    return round.reports
  }

  /** Hands back what another Tender has left behind, as when its terminal was closed. A failure is told once. */
  async handBackUntried(home: Home): Promise<void> {
    const untried = (await finishedStandBys(this.#recovery.run, home)).filter(({ id }) => !this.#tried.has(id))
    for (const { id } of untried) this.#tried.add(id)
    if (untried.length > 0) await this.handBack(home)
  }

  /**
   * Waits for the hand-back of every stand-by that has worked on a conversation, and so for any Codex that still runs
   * there. Gives the id under which the conversation goes on. Rejects with `CannotResume` if a rewind is not handed back.
   */
  async resumable(home: Home, conversationId: string, signal?: AbortSignal, onWait?: OnWait): Promise<string> {
    const { run } = this.#recovery
    const records = new StandByRecords(run, home)
    const pause = reportingPause(run.log, signal, onWait)
    const tried = new Set<string>()
    for (;;) {
      const holders: ListedRecord[] = []
      for (const record of await records.list()) {
        if (!(await hasWorkedOn(home, record, conversationId))) continue
        if (!tried.has(record.id)) holders.push(record)
        else if (await mayHaveRewound(home, record, conversationId))
          throw new CannotResume(CANNOT_RESUME.rewindNotBack(record.folder))
      }
      if (holders.length === 0) return followRedirects(run, home, conversationId)
      const use = (await Promise.all(holders.map((record) => whatIsUsing(run, home, record)))).find(Boolean)
      if (use) await pause(use)
      else for (const { standBy } of await this.handBack(home, signal, onWait)) tried.add(standBy)
      this.#ending.signal.throwIfAborted()
    }
  }

  /** Releases a lock whose owner cannot be checked. Call it only when the user has asked for that. */
  releaseUnknownLock(home: Home): Promise<void> {
    return handBackLock(this.#recovery.run, home).releaseUnknown()
  }

  endWith(shutdown: Shutdown): void {
    shutdown.add('stop-starting', 'stop handing back', () => this.#ending.abort(new ShuttingDownError()))
    shutdown.add('release', 'end the hand-back', () => Promise.allSettled(this.#working))
  }

  async #lend(home: Home, record: StandByRecord): Promise<StandBy> {
    const { run } = this.#recovery
    const { id, folder, stage } = record
    const resumes = 'resumes' in stage ? stage.resumes : undefined
    const records = new StandByRecords(run, home)
    const write = (): Promise<void> => records.write({ ...record, stage: { kind: 'open', owner: null, resumes } })
    this.#tried.delete(id)
    this.#releases.set(id, () => run.saves.save(records.pathOf(id), write))
    // A Codex that the agent starts would have memories on, and nothing in its environment can turn them off.
    return { id, folder, lentToTools: !(await exists(home, home.host.path.join(home.path, 'memories'))) }
  }
}
