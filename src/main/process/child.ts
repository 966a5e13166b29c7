import pLimit from 'p-limit'
import { messageOf } from '../../shared/errors.ts'
import type { Exit } from '../../shared/processes.ts'
import type { ChildRecord } from './ledger.ts'
import { type StopContext, type StopOutcome, stopAndJoin } from './stop-and-join.ts'
import { type Survey, surveyChild } from './survey.ts'

/** A child process that is in the ledger, from its release until its session is empty. Made only by `Children`. */
export class Child {
  /** The leader's exit. Its session may still be ending. */
  readonly exited: Promise<Exit>
  /** The leader's exit, once the rest of its session has been stopped too. */
  readonly ended: Promise<Exit>
  readonly #context: StopContext
  readonly #untrack: () => void
  #record: ChildRecord
  #lastStop: StopOutcome | null = null
  /** Changes to the record take turns, so that none can bring back a record that a stop has removed. */
  readonly #inTurn = pLimit(1)
  #stopping: Promise<StopOutcome> | null = null

  /** Once the leader has exited, `beforeStop` is awaited, and then the rest of the session is stopped. */
  constructor(
    record: ChildRecord,
    exited: Promise<Exit>,
    context: StopContext,
    untrack: () => void,
    beforeStop?: () => Promise<void>,
  ) {
    this.#record = record
    this.#context = context
    this.#untrack = untrack
    this.exited = exited
    this.ended = exited.then(async (exit) => {
      if (beforeStop) await beforeStop()
      await this.stop()
      return exit
    })
  }

  get record(): ChildRecord {
    return this.#record
  }

  /** Something of it survived the last stop, SIGKILL included. */
  get outlasted(): boolean {
    return this.#lastStop?.kind === 'outlasted'
  }

  survey(maxDelayMs?: number): Promise<Survey> {
    return surveyChild(this.#record, this.#context.host, maxDelayMs)
  }

  /** Ends its session and waits for that. Never rejects. A survivor stays on record, and can be stopped again. */
  stop(): Promise<StopOutcome> {
    this.#stopping ??= this.#inTurn(async (): Promise<StopOutcome> => {
      const ledger = {
        // Keeps the members that this stop proves to be ours, since the next stop needs them too.
        write: (record: ChildRecord) => this.#context.ledger.write((this.#record = record)),
        remove: (id: string) => this.#context.ledger.remove(id),
      }
      const failed = (error: unknown): StopOutcome => ({ kind: 'outlasted', cause: messageOf(error) })
      const outcome = await stopAndJoin(this.#record, { ...this.#context, ledger }).catch(failed)
      this.#lastStop = outcome
      if (outcome.kind === 'joined') this.#untrack()
      else this.#stopping = null
      return outcome
    })
    return this.#stopping
  }

  /** Leaves the child running, on record and without an owner, so that another Tender can adopt it. */
  async leave(): Promise<void> {
    await this.reassign({ owner: null })
    this.#untrack()
  }

  /** Changes its owner or its purpose, as when a pane's command becomes a task. On failure nothing has changed. */
  reassign(change: Partial<Pick<ChildRecord, 'role' | 'subject' | 'label' | 'owner'>>): Promise<void> {
    return this.#inTurn(async () => {
      const record = { ...this.#record, ...change }
      if (this.#lastStop?.kind !== 'joined') await this.#context.ledger.write(record)
      this.#record = record
    })
  }
}
