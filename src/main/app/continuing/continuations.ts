import { EventEmitter } from 'node:events'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import * as z from 'zod'
import { conversationRef } from '../../../shared/calls/history-calls.ts'
import type { Continuation } from '../../../shared/continuations.ts'
import { messageOf } from '../../../shared/errors.ts'
import { CONTINUATION_WORDS as WORDS, goOnPrompt } from '../../../shared/words/continuations.ts'
import type { Agents } from '../../agents/agents.ts'
import type { ConversationThread } from '../../conversations/conversation-thread.ts'
import { deliverPrompt } from '../../panes/deliver-prompt.ts'
import type { Pane } from '../../panes/pane.ts'
import { pressKeys } from '../../panes/typing.ts'
import type { Run } from '../../process/run.ts'
import type { Shutdown } from '../../process/shutdown.ts'
import { UserStateFile } from '../../storage/user-state-file.ts'
import type { Workbench } from '../../workspaces/layout/workbench.ts'
import { checkConversation, untilResumed } from './resumed-agent.ts'
import { isUnpromptedTry, limitMetBy } from './usage-limit.ts'

/** The clock is read again and again, since a timer stands still while the machine sleeps. */
const POLL_MS = 1000

/** Agents give the time of a reset without its seconds. */
const RESET_SLACK_MS = 60_000

const atResetSchema = z.object({
  paneId: z.string(),
  conversation: conversationRef,
  /** The start of the turn that met the limit. A later one may mean that the user has gone on. */
  turnStartedAt: z.number().nullable(),
  resetsAt: z.number().min(0).max(253_402_214_400_000),
})

type AtReset = z.infer<typeof atResetSchema>

const CONTINUATIONS = { schema: z.object({ atReset: z.array(atResetSchema).default([]) }) }

type Stored = z.infer<typeof CONTINUATIONS.schema>

type Parts = { run: Run; workbench: Workbench; agents: Agents; conversations: ConversationThread }

interface Entry {
  view: Continuation
  atReset: AtReset | null
  abort: AbortController
  /** The pane's `turnNumber` when it failed. */
  failedInTurn?: number
}

/** The turns that Tender is to take up again, at most one in each pane. Those that wait for a reset outlast a restart. */
export class Continuations extends EventEmitter<{ change: [] }> {
  readonly #parts: Parts
  readonly #file: UserStateFile<Stored>
  readonly #entries = new Map<string, Entry>()
  readonly #running = new Set<Promise<void>>()
  readonly #ending = new AbortController()
  #saved: Stored

  static async open(parts: Parts, warn: (text: string) => void): Promise<Continuations> {
    const { dataFolder, saves } = parts.run
    const file = await UserStateFile.open(join(dataFolder, 'continuations.json'), CONTINUATIONS, { saves, warn })
    return new Continuations(parts, file)
  }

  private constructor(parts: Parts, file: UserStateFile<Stored>) {
    super()
    this.#parts = parts
    this.#file = file
    this.#saved = file.initial ?? { atReset: [] }
    for (const atReset of this.#saved.atReset) {
      const pane = parts.workbench.pane(atReset.paneId)
      if (pane) this.#begin(pane, atReset.conversation.id, atReset)
    }
    parts.workbench.on('change', () => {
      for (const [paneId, { failedInTurn }] of this.#entries) {
        const status = parts.workbench.pane(paneId)?.status
        // An agent may look busy while it starts.
        const hasGoneOn =
          status?.hasHadEnter && status.isInTurn && failedInTurn !== undefined && status.turnNumber > failedInTurn
        if (!status || hasGoneOn) this.cancel(paneId)
      }
    })
  }

  get current(): Continuation[] {
    return [...this.#entries.values()].map(({ view }) => view)
  }

  /** Continues a turn that was cut short, as soon as its agent can take a prompt. A second call does nothing. */
  continueCut(pane: Pane, conversationId: string | null, onTaken: () => void): void {
    if (!this.#isPending(pane)) this.#begin(pane, conversationId, null, onTaken)
  }

  /** Has a pane that is at a usage limit continue when that resets. A second call does nothing. */
  async continueAtReset(pane: Pane): Promise<void> {
    const { conversations, agents } = this.#parts
    const { conversation } = pane.view
    const state = conversation && (await conversations.stateOf(conversation))
    const limit = conversation && state && (await limitMetBy(this.#parts, conversation, state))
    const screen = await pane.screen.visible()
    if (this.#isPending(pane)) return
    if (!conversation || !limit) throw new Error(WORDS.notAtLimit)
    if (limit.resetsAt === null) throw new Error(WORDS.noReset)
    const turnStartedAt = state?.turn?.startedAt ?? null
    this.#begin(pane, conversation.id, { paneId: pane.id, conversation, turnStartedAt, resetsAt: limit.resetsAt })
    // Now, while the user sees it. At the reset, no key may be pressed at a dialog.
    const keys = agents.handOverOf(conversation.agent)?.keysToLeaveLimit?.(screen)
    if (keys) await pressKeys(pane, keys, this.#ending.signal)
  }

  cancel(paneId: string): void {
    this.#entries.get(paneId)?.abort.abort()
    if (this.#entries.delete(paneId)) this.#changed()
  }

  endWith(shutdown: Shutdown): void {
    shutdown.add('stop-starting', 'stop continuing turns', () => (this.#ending.abort(), Promise.all(this.#running)))
  }

  #isPending({ id }: Pane): boolean {
    return (this.#entries.get(id)?.view.step.kind ?? 'failed') !== 'failed'
  }

  #begin(pane: Pane, conversationId: string | null, atReset: AtReset | null, onTaken?: () => void): void {
    const view: Continuation = atReset
      ? { paneId: pane.id, cause: 'limit', step: { kind: 'reset', at: atReset.resetsAt } }
      : { paneId: pane.id, cause: 'cut', step: { kind: 'sending', wait: { kind: 'start' } } }
    const entry: Entry = { view, atReset, abort: new AbortController() }
    const signal = AbortSignal.any([entry.abort.signal, this.#ending.signal])
    this.#entries.set(pane.id, entry)
    this.#changed()
    const running = this.#carryOut(pane, conversationId, entry, signal)
      .then(
        () => {
          onTaken?.()
          if (this.#entries.get(pane.id) === entry) this.cancel(pane.id)
        },
        (error: unknown) => void (signal.aborted || this.#fail(pane, entry, messageOf(error))),
      )
      .finally(() => this.#running.delete(running))
    this.#running.add(running)
  }

  /** Resolves once the agent has the prompt, or the user has gone on without it. */
  async #carryOut(pane: Pane, conversationId: string | null, entry: Entry, signal: AbortSignal): Promise<void> {
    const { atReset } = entry
    const hasMovedOn = atReset ? this.#watchForMovingOn(pane, atReset) : async () => false
    const dueAt = atReset ? atReset.resetsAt + RESET_SLACK_MS : 0
    for (; ; await sleep(POLL_MS, null, { signal })) {
      if (await hasMovedOn()) return
      if (Date.now() >= dueAt) break
    }
    this.#show(entry, { kind: 'sending', wait: { kind: 'start' } })
    await untilResumed(pane, signal)
    const compose = async (): Promise<string | null> => {
      if (await hasMovedOn()) return null
      await checkConversation(pane, conversationId, signal)
      return goOnPrompt(await this.#forgottenPrompt(pane))
    }
    await deliverPrompt(pane, compose, signal, (wait) => this.#show(entry, { kind: 'sending', wait }))
  }

  async #forgottenPrompt({ view: { conversation } }: Pane): Promise<string | null> {
    const { agents, conversations } = this.#parts
    if (!conversation || !agents.handOverOf(conversation.agent)?.forgetsUnansweredPrompt) return null
    return conversations.call(conversation.account, 'lastPrompt', conversation)
  }

  /** Gives a check of whether the conversation has had another turn, here or anywhere, or the pane has left it. */
  #watchForMovingOn(pane: Pane, { conversation, turnStartedAt }: AtReset): () => Promise<boolean> {
    let holder: Pane['process'] = null
    return async () => {
      // A file that cannot be read just now says nothing.
      const state = await this.#parts.conversations.stateOf(conversation).catch(() => null)
      if (state && (state.turn?.startedAt ?? null) !== turnStartedAt && !isUnpromptedTry(state)) return true
      const shown = pane.view.conversation
      if (shown?.id === conversation.id) return ((holder = pane.process), false)
      // A pane that is starting has none for a while.
      return shown !== null || (holder !== null && holder === pane.process)
    }
  }

  #fail(pane: Pane, entry: Entry, problem: string): void {
    const wasAtReset = entry.atReset !== null
    entry.atReset = null
    entry.failedInTurn = pane.status.turnNumber
    this.#show(entry, { kind: 'failed', problem })
    // The user may be away. This notifies them, and keeps "Quit when done" from taking it for done.
    if (wasAtReset) pane.status.update({ type: 'told', state: 'failed', message: `${WORDS.notContinued} ${problem}` })
  }

  #show(entry: Entry, step: Continuation['step']): void {
    if (isDeepStrictEqual(step, entry.view.step)) return
    entry.view = { ...entry.view, step }
    this.#changed()
  }

  #changed(): void {
    const stored = { atReset: [...this.#entries.values()].flatMap(({ atReset }) => atReset ?? []) }
    if (!isDeepStrictEqual(stored, this.#saved)) void this.#file.save((this.#saved = stored))
    this.emit('change')
  }
}
