// Follows one start of Codex. Its signals speak only of the conversation on its screen, and older versions signal no
// failure, so every conversation that it has shown is followed in its file as well.
import { setTimeout as sleep } from 'node:timers/promises'
import { type AgentEvent, type AgentStatus, isInTurn, nextStatus } from '../../../shared/agent-status.ts'
import { CODEX_AGENT } from '../../../shared/codex/panes.ts'
import type { ConversationRef } from '../../../shared/conversations.ts'
import { workingFolderOf } from '../../hosts/working-folder.ts'
import type { PaneLink } from '../../panes/program.ts'
import { CodexSignals, plainTitle, requestOn } from './codex-signals.ts'
import { conversationNameIn, conversationPrefixIn, isWholeId } from './conversation-id.ts'
import { findByTurn } from './find-by-turn.ts'
import { type CodexRun, OpenConversation } from './open-conversation.ts'
import { FOOTER, footerOn } from './prompt-box.ts'
import { noteOnHome } from './usage-limit.ts'

/** The time between looks at the screen, while Codex has several conversations. */
const LOOK_MS = 100

/** The waits before each search for a turn's conversation. Its prompt is written once Codex's tools have started. */
const SEARCH_DELAYS_MS = [100, 300, 1000, 2000, 5000, 10_000]

/** Enough for a long prompt and the start of its answer. */
const SEARCHED_ROWS = 300

/** The heading of the list that ← opens. */
const LIST_ASKS = /^ +All \d+ +Needs you [1-9]/m

/** The last turn that was signalled, and what was on the screen then. */
interface SignalledTurn {
  at: number
  shown?: OpenConversation
  screens: string[]
  searching: AbortController
}

export class CodexTracker {
  readonly #run: CodexRun
  readonly #link: PaneLink
  readonly #changed: () => void
  readonly #signals = new CodexSignals()
  /** The one on the screen is the last. */
  #open: OpenConversation[] = []
  /** What the pane was last told of each. */
  readonly #told = new WeakMap<OpenConversation, string>()
  #title = ''
  #titleHasId = false
  #hadName = false
  #shownAt = 0
  #typedAt = 0
  #turn: SignalledTurn = { at: 0, screens: [], searching: new AbortController() }
  #holds = 0
  #timer: NodeJS.Timeout | undefined
  #isStopped = false

  /** `resumed` is the conversation that Codex was told to resume. `changed` is called when `main` may have. */
  constructor(run: CodexRun, resumed: string | null, link: PaneLink, changed: () => void) {
    this.#run = run
    this.#link = link
    this.#changed = changed
    if (resumed) this.#show(resumed)
    link.now().screen.on('written', this.#lookSoon)
  }

  /** The conversation that the pane is named after, and would resume: the last shown that stands by itself. */
  get main(): OpenConversation | undefined {
    return this.#open.findLast(({ side, state }) => side !== 'yes' && !state?.parentId)
  }

  /** Null until that one has been saved. */
  get conversation(): ConversationRef | null {
    const id = this.main?.id
    return id && isWholeId(id) ? { agent: CODEX_AGENT, account: this.#run.account, id } : null
  }

  get #onScreen(): OpenConversation | undefined {
    return this.#open.at(-1)
  }

  translate(event: AgentEvent, status: AgentStatus): AgentEvent {
    if (event.type === 'background' || this.#isStopped) return event
    if (event.type === 'title' && plainTitle(event.text) !== this.#title) this.#readTitle(plainTitle(event.text))
    if (event.type === 'typed') this.#typedAt = Date.now()
    if (event.type === 'typed' && this.#link.now().process?.wasEnterJustPressed) void this.#onScreen?.refresh()
    const translated = this.#signals.translate(event, status)
    const { state } = nextStatus(status, translated)
    const [was, is] = [isInTurn(status.state), isInTurn(state)]
    if (state === 'needs-you') this.#lookSoon()
    // The request that was out of sight has come to the screen, and has been answered.
    if (status.state === 'needs-you' && state !== 'needs-you' && this.#onScreen) {
      this.#onScreen.noteAnswer()
      this.#report()
    }
    if (is || event.type === 'typed') this.#onScreen?.noteActivity()
    if (is && !was) this.noteTurn()
    else if (was && !is && event.type !== 'gone' && event.type !== 'exited') this.#readBeforeEnd()
    else if (translated !== event && translated.type !== 'background') void this.#onScreen?.refresh()
    return translated
  }

  /** A turn has begun on the screen, or may have before this tracker did. */
  noteTurn(at = Date.now()): void {
    this.#turn.searching.abort()
    const { searching } = (this.#turn = { at, shown: this.#onScreen, screens: [], searching: new AbortController() })
    void this.#onScreen?.refresh()
    const search = async (): Promise<void> => {
      for (const delayMs of SEARCH_DELAYS_MS) {
        await sleep(delayMs, null, { signal: searching.signal })
        if ((await this.#search(false)) || !isInTurn(this.#link.now().status.state)) return
      }
    }
    if (!this.#titleHasId) search().catch((error: unknown) => searching.signal.aborted || this.#log(error))
  }

  stop(): void {
    this.#isStopped = true
    this.#turn.searching.abort()
    clearTimeout(this.#timer)
    this.#link.now().screen.off('written', this.#lookSoon)
    for (const conversation of this.#open) conversation.stop()
  }

  #readTitle(title: string): void {
    this.#title = title
    const [prefix, name] = [conversationPrefixIn(title), conversationNameIn(title)]
    if (prefix !== null) {
      this.#titleHasId = true
      const shown = this.#onScreen?.id?.startsWith(prefix) ? this.#onScreen : this.#show(prefix, 'maybe')
      shown.name = name
    } else if (!this.#titleHasId && title !== '') {
      // Its own title is the conversation's name, where there is one, and then the project's.
      const named = /^(.+) \| /.exec(title)?.[1] ?? null
      if (named === null && this.#hadName) this.#show(null, 'maybe')
      const known = named && !this.#onScreen?.id ? this.#open.findLast(({ topic }) => topic === named) : undefined
      if (known && this.#typedAt < this.#shownAt) this.#show(known.id)
      this.#hadName = named !== null
    }
    this.#changed()
  }

  /** Notes that another conversation is on the screen. Null for one whose id is not known. */
  #show(id: string | null, side: OpenConversation['side'] = 'no'): OpenConversation {
    const left = this.#onScreen
    const known = this.#open.find((one) => id !== null && one.id?.startsWith(id))
    const shown = known ?? new OpenConversation(this.#run, () => this.#report())
    if (!known && left) shown.side = side
    if (!known && id) shown.follow(id)
    left?.noteShown(false)
    shown.noteShown(true)
    if (left?.side === 'maybe') left.side = 'no'
    this.#open = [...this.#open.filter((one) => one !== shown && one.id !== null), shown]
    this.#shownAt = Date.now()
    this.#signals.noteSwitch()
    this.#lookSoon()
    return shown
  }

  /** Looks for the conversation of the turn on the screen. True if it is known. */
  async #search(isOver: boolean): Promise<boolean> {
    const turn = this.#turn
    const { process, screen } = this.#link.now()
    if (!process) return true
    turn.screens = [turn.screens[0] ?? '', await screen.lastRows(SEARCHED_ROWS)].filter(Boolean)
    const folder = await workingFolderOf(this.#link.host, process.child.record.leader.pid)
    const found = await findByTurn(this.#run, { ...turn, folder, isOver })
    if (!found || this.#isStopped || turn !== this.#turn) return found !== null
    const isNew = !this.#open.some(({ id }) => id === found.id)
    const { shown } = turn
    if (shown === this.#onScreen) {
      if (isNew && shown?.id === null) shown.follow(found.id)
      else if (shown?.id !== found.id) turn.shown = this.#show(found.id)
    } else if (isNew) {
      // The user has gone to another meanwhile.
      const left = new OpenConversation(this.#run, () => this.#report())
      left.noteShown(false)
      left.follow(found.id)
      this.#open.splice(-1, 0, left)
    }
    const conversation = this.#open.find(({ id }) => id === found.id)
    await conversation?.refresh()
    conversation?.noteActivity(found.turn?.startedAt ?? undefined)
    this.#report()
    return true
  }

  /** Keeps the pane Working until the files have been read. The signals also end when the user leaves a turn that runs on. */
  #readBeforeEnd(): void {
    const id = `reading ${++this.#holds}`
    this.#link.tell({ type: 'background', id, state: 'working' })
    this.#turn.searching.abort()
    const read = async (): Promise<void> => {
      if (!this.#titleHasId) await this.#search(true)
      await Promise.all(this.#open.map((conversation) => conversation.refresh()))
    }
    void read()
      .catch((error: unknown) => this.#log(error))
      .then(() => {
        this.#report()
        if (!this.#isStopped) this.#link.tell({ type: 'background', id, state: null })
      })
  }

  /** Tells the pane what is new in the files. */
  #report(): void {
    if (this.#isStopped) return
    for (const conversation of this.#open) {
      const { key, ownTurn: turn, status } = conversation
      const told = JSON.stringify([turn?.startedAt, status])
      if (told === this.#told.get(conversation)) continue
      this.#told.set(conversation, told)
      if (turn) noteOnHome(this.#run.home(), turn)
      // A key clears the end of a turn, also one that is read only afterwards.
      const isSeen = turn && turn.outcome !== 'running' && (turn.endedAt ?? Infinity) < this.#typedAt
      this.#link.tell({ type: 'background', id: key, ...(isSeen ? { state: null } : status) })
    }
    const kept = [this.main, this.#onScreen]
    for (const conversation of this.#open.filter((one) => one.isAtRest && !kept.includes(one))) {
      conversation.stop()
      this.#open = this.#open.filter((one) => one !== conversation)
    }
    this.#changed()
  }

  readonly #lookSoon = (): void => {
    if (this.#timer || this.#isStopped || (this.#titleHasId && this.#open.length < 2)) return
    this.#timer = setTimeout(() => void this.#look().catch((error: unknown) => this.#log(error)), LOOK_MS)
  }

  async #look(): Promise<void> {
    this.#timer = undefined
    const shown = this.#onScreen
    const screen = await this.#link.now().screen.visible()
    if (this.#isStopped) return
    const message = requestOn(screen, this.#link.now().status)
    if (message) this.#link.tell({ type: 'told', state: 'needs-you', message })
    if (!shown || shown !== this.#onScreen) return
    const rows = screen.rows.filter((row) => row.trim() !== '')
    const footer = footerOn(screen)
    const isSide = FOOTER.side.test(footer)
    let isNews = isSide && shown.side === 'maybe'
    if (isNews) shown.side = 'yes'
    if (!this.#titleHasId && shown.side === 'yes' && !isSide && this.main?.id) this.#show(this.main.id)
    const running = this.#open.filter(({ ownTurn }) => ownTurn?.outcome === 'running')
    const asker =
      isSide && FOOTER.asks.test(footer)
        ? this.main
        : LIST_ASKS.test(rows.join('\n'))
          ? running.find((one) => one !== shown && one.request)
          : undefined
    if (asker) {
      await asker.refresh()
      const { updatedAt = null } = asker.state ?? {}
      isNews ||= asker.askedAt !== updatedAt
      asker.askedAt = updatedAt
    }
    if (isNews) this.#report()
  }

  #log(error: unknown): void {
    if (!this.#isStopped && this.#link.now().process) this.#run.log('Could not follow Codex', error)
  }
}
