import pLimit from 'p-limit'
import { messageOf } from '../../shared/errors.ts'
import type { Exit } from '../../shared/processes.ts'
import type { ChildRecord } from './ledger.ts'
import { type StopContext, type StopOutcome, stopAndJoin } from './stop-and-join.ts'
import { type Survey, surveyChild } from './survey.ts'

/** A child on record, from its release until its session is empty. Made only by `Children`. */
export class Child {
  /** The leader's exit. Its session may still be ending. */
  readonly exited: Promise<Exit>
  /** The leader's exit, once the rest of its session has been stopped too. */
  readonly ended: Promise<Exit>
  readonly #context: StopContext
  readonly #letGo: () => void
  #record: ChildRecord
  #lastStop: StopOutcome | null = null
  /** Changes to the record take turns, so that none can bring back a record that a stop has removed. */
  readonly #inTurn = pLimit(1)
  #stopping: Promise<StopOutcome> | null = null

  /** The rest of the session is stopped once the leader has exited and `settling` has then resolved. */
  constructor(
    record: ChildRecord,
    exited: Promise<Exit>,
    context: StopContext,
    letGo: () => void,
    settling?: () => Promise<void>,
  ) {
    this.#record = record
    this.#context = context
    this.#letGo = letGo
    this.exited = exited
    this.ended = exited.then(async (exit) => {
      if (settling) await settling()
      await this.stop()
      return exit
    })
  }

  get record(): ChildRecord {
    return this.#record
  }

  get outlasted(): boolean {
    return this.#lastStop?.kind === 'outlasted'
  }

  survey(patienceMs?: number): Promise<Survey> {
    return surveyChild(this.#record, this.#context.host, patienceMs)
  }

  /** Never rejects. A child that outlasts the join stays on record, and can be stopped again. */
  stop(): Promise<StopOutcome> {
    this.#stopping ??= this.#inTurn(async (): Promise<StopOutcome> => {
      const ledger = {
        // The proof that this stop gathers must serve the next one too.
        write: (record: ChildRecord) => this.#context.ledger.write((this.#record = record)),
        remove: (id: string) => this.#context.ledger.remove(id),
      }
      const outcome = await stopAndJoin(this.#record, { ...this.#context, ledger }).catch(
        (error: unknown): StopOutcome => ({
          kind: 'outlasted',
          cause: messageOf(error),
        }),
      )
      this.#lastStop = outcome
      if (outcome.kind === 'joined') this.#letGo()
      else this.#stopping = null
      return outcome
    })
    return this.#stopping
  }

  /** Gives the child another purpose, as when a pane's command becomes a task. On failure nothing has changed. */
  reassign(purpose: Pick<ChildRecord, 'role' | 'subject' | 'label'>): Promise<void> {
    return this.#amend(purpose)
  }

  /** Leaves a claimant to finish, on record, for the next supervisor to adopt. */
  async leave(): Promise<void> {
    await this.#amend({ owner: null })
    this.#letGo()
  }

  #amend(change: Partial<ChildRecord>): Promise<void> {
    return this.#inTurn(async () => {
      const record = { ...this.#record, ...change }
      if (this.#lastStop?.kind !== 'joined') await this.#context.ledger.write(record)
      this.#record = record
    })
  }
}
