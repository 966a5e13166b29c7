import type { AgentState } from '../../../shared/agent-status.ts'
import { CODEX_AGENT } from '../../../shared/codex/panes.ts'
import { usageLimitText } from '../../../shared/codex/words/homes.ts'
import type { Account, ConversationState, Turn } from '../../../shared/conversations.ts'
import { oneLine } from '../../../shared/one-line.ts'
import type { WatchedHome } from '../../codex/accounts/watched-home.ts'
import type { Conversations, Following } from '../../conversations/conversations.ts'
import { randomId } from '../../process/identity.ts'
import { usageLimitIn } from './usage-limit.ts'

/** How far the start of a turn in the file may be from the key, the signal or the earlier turn that led to it. */
export const TURN_SLACK_MS = 15_000

/** A result may be this late on a busy machine, and is read a moment after it was written. */
const LATE_MS = 5000

/** Codex waits no longer than this for a command's first result, whatever the model asks for. */
const LONGEST_YIELD_MS = 30_000

/** One start of Codex. */
export interface CodexRun {
  account: Account
  conversations: Conversations
  /** In milliseconds since the epoch. */
  startedAt: number
  /** The account's row in the list of homes, if it has one. */
  home(): WatchedHome | undefined
  log(text: string, error: unknown): void
}

/** A conversation that a Codex has shown, and may still be working in. */
export class OpenConversation {
  /** Names it in the pane's status, also while it has no id. */
  readonly key = randomId()
  /** As Codex's title gives it. */
  name: string | null = null
  /** Opened by `/side`. `maybe` until it has first left the screen. */
  side: 'yes' | 'maybe' | 'no' = 'no'
  /** When it last left the screen. Null while it is there. */
  #leftAt: number | null = null
  /** The time of its last entry when Codex's screen said that it waits for the user. */
  askedAt: number | null = null
  readonly #run: CodexRun
  readonly #changed: () => void
  #id: string | null = null
  #following: Following | null = null
  #dueTimer: NodeJS.Timeout | undefined
  #isOverdue = false
  #activeAt = Date.now()
  /** When the last turn that this Codex ran here began. */
  #ownTurnAt: number | null = null

  constructor(run: CodexRun, changed: () => void) {
    this.#run = run
    this.#changed = changed
  }

  /** Whole once it has been saved, and until then what the title shows of it, if anything. */
  get id(): string | null {
    return this.state?.id ?? this.#id
  }

  get state(): ConversationState | null {
    return this.#following?.state ?? null
  }

  get topic(): string | null {
    return this.name ?? this.state?.title ?? null
  }

  /** Its last turn, unless that is an earlier Codex's, or that of another which has it open too. */
  get ownTurn(): Turn | null {
    const turn = this.state?.turn
    return turn && turn.startedAt !== null && turn.startedAt === this.#ownTurnAt ? turn : null
  }

  /** How its file says that its turn stands. */
  get status(): { state: AgentState | null; message?: string } {
    const turn = this.ownTurn
    if (turn?.outcome === 'running')
      return this.#isAsking ? { state: 'needs-you', message: this.request } : { state: 'working' }
    if (turn?.outcome === 'done') return { state: 'done', message: oneLine(this.state?.lastMessage ?? '') }
    if (turn?.outcome !== 'failed') return { state: null }
    return {
      state: 'failed',
      message: turn.isUsageLimit ? usageLimitText(usageLimitIn(turn.error)) : oneLine(turn.error),
    }
  }

  /** What an approval in it would be about. */
  get request(): string | undefined {
    const action = this.ownTurn && this.state?.lastAction
    if (!action) return undefined
    return oneLine(
      action.kind === 'command'
        ? `Approval requested: ${action.text}`
        : `Codex wants to edit ${action.paths.join(', ')}`,
    )
  }

  follow(id: string): void {
    const { conversations, account } = this.#run
    this.#id = id
    this.#following = conversations.follow({ agent: CODEX_AGENT, account, id }, () => {
      this.#claimTurn()
      this.#awaitResult()
      this.#changed()
    })
  }

  /** A turn that began at about this time is this Codex's. */
  noteActivity(at = Date.now()): void {
    this.#activeAt = at
    this.#claimTurn()
  }

  noteShown(isShown: boolean): void {
    this.#leftAt = isShown ? null : Date.now()
    this.#awaitResult()
  }

  /** The user has answered the request that it was known to have. */
  noteAnswer(): void {
    this.askedAt = null
  }

  async refresh(): Promise<void> {
    await this.#following?.refresh()
  }

  /** No turn runs, and none can follow from a queued prompt any more. */
  get isAtRest(): boolean {
    return this.ownTurn?.outcome !== 'running' && Date.now() - this.#activeAt > TURN_SLACK_MS
  }

  stop(): void {
    clearTimeout(this.#dueTimer)
    this.#following?.stop()
  }

  get #isAsking(): boolean {
    const { updatedAt = null } = this.state ?? {}
    return updatedAt !== null && (updatedAt === this.askedAt || this.#isOverdue)
  }

  /** Codex gives no sign of a request in a conversation that was left with ←, but the call gets no result. */
  #awaitResult(): void {
    const { resultDueAt, updatedAt } = this.state ?? {}
    clearTimeout(this.#dueTimer)
    this.#isOverdue = false
    if (!resultDueAt || !updatedAt || this.#leftAt === null) return
    // The user may have approved the call just before leaving.
    const dueAt = Math.max(updatedAt, this.#leftAt) + Math.min(resultDueAt - updatedAt, LONGEST_YIELD_MS)
    const noteOverdue = (): void => {
      this.#isOverdue = true
      this.#changed()
    }
    this.#dueTimer = setTimeout(noteOverdue, dueAt + LATE_MS - Date.now())
  }

  #claimTurn(): void {
    const turn = this.state?.turn
    if (!turn?.startedAt || turn.startedAt < this.#run.startedAt) return
    const endedAt = turn.outcome === 'running' ? Date.now() : (turn.endedAt ?? turn.startedAt)
    if (turn.startedAt - TURN_SLACK_MS < this.#activeAt && this.#activeAt < endedAt + TURN_SLACK_MS)
      this.#ownTurnAt = turn.startedAt
    if (this.ownTurn) this.#activeAt = Math.max(this.#activeAt, endedAt)
  }
}
