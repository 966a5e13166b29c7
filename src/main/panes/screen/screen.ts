import { EventEmitter } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import type { AgentSignal } from '../../../shared/agent-status.ts'
import type { Size } from '../../../shared/panes.ts'
import type { Followed, FollowPosition } from '../../../shared/terminal/following.ts'
import { randomId } from '../../process/identity.ts'
import { FRESH_LINE, THEME_COLOURS, startOfUnfinishedEscape } from './escapes.ts'
import type { HeadlessScreen, Parsed } from './headless-screen.ts'
import { RESETS } from './modes.ts'
import { type SavedScreen, unpackScreen } from './saved-screen.ts'
import { type ScreenThread } from './screen-thread.ts'
import { UpdateLog } from './update-log.ts'
import type { VisibleScreen } from './visible-screen.ts'

/** A pty gives 4 kB at a time, and a message costs far more than that does. The first after a lull goes at once. */
const BATCH = { ms: 4, characters: 64_000 }

/** The pty is paused while the thread is this far behind. It is also what is still to be parsed after Ctrl-C. */
const BACKLOG_CHARACTERS = 256_000

/** Output above this rate is a flood. Its snapshots leave out the scrollback, which it rolls over within seconds. */
const FLOOD = { ms: 200, characters: 64_000 }

/** How often a terminal that has skipped ahead is shown the screen. */
const PREVIEW_MS = 30

type Events = {
  /** The terminal's answer to a query, for the program to read. */
  reply: [text: string]
  signal: [signal: AgentSignal]
  /** The program asks to have this put on the clipboard. Never emitted for output that is shown again. */
  copy: [text: string]
  /** Whether the program has to wait until more of its output is parsed. */
  backlog: [isFull: boolean]
  /** What it would save has changed. */
  written: []
}

/** What a pane shows. Its state is a headless terminal in the screen thread, which the page follows. */
export class Screen extends EventEmitter<Events> {
  readonly #secrets = new Set<string>()
  readonly #id = randomId()
  readonly #thread: ScreenThread
  readonly #log = new UpdateLog()
  #size: Size
  #state: 'open' | 'lost' | 'disposed' = 'open'
  /** What the screen begins with again if the thread dies. */
  #lastSaved: () => SavedScreen | null
  #unsent = ''
  #unparsed = 0
  #needsFreshLine = false
  #batchTimer: NodeJS.Timeout | undefined
  #burst = { since: 0, characters: 0 }
  #floodedAt = -Infinity

  constructor(thread: ScreenThread, size: Size, saved: SavedScreen | null) {
    super()
    this.#thread = thread.on('died', this.#lose)
    this.#size = size
    this.#lastSaved = () => saved
    thread.open(this.#id, size, saved)
    if (saved) this.#log.invalidate()
    else this.#log.append(size)
  }

  get isBacklogged(): boolean {
    return this.#unparsed > BACKLOG_CHARACTERS
  }

  write(text: string): void {
    if (this.#state === 'disposed') return
    this.#unsent += text
    this.#needsFreshLine = true
    if (!this.#batchTimer || this.#unsent.length >= BATCH.characters) this.#flush()
  }

  /** Makes the screen ready for another program, if one has written to it. */
  startFreshLine(): void {
    if (this.#needsFreshLine) this.write(FRESH_LINE + THEME_COLOURS)
    this.#needsFreshLine = false
  }

  /** Takes the mouse back from a program that has ended, so that what it left on the screen can be selected. */
  endReports(): void {
    if (this.#needsFreshLine) this.write(RESETS.mouse + RESETS.focusReports + RESETS.synchronizedOutput)
  }

  resize(size: Size): void {
    this.#use('resize', size).catch(this.#thread.report)
    this.#log.append((this.#size = size))
  }

  clear(screenToo: boolean): void {
    this.#lastSaved = () => null
    this.#use('clear', screenToo).catch(this.#thread.report)
    this.#log.invalidate()
    this.emit('written')
  }

  /** Resolves once all output so far is parsed, and its replies and signals have been emitted. */
  async settled(): Promise<void> {
    await this.#use('write', '').catch(this.#thread.report)
  }

  read(): Promise<string> {
    return this.#use('read')
  }

  /** Gives a function that reads the lines which have been added since this call. */
  mark(): () => Promise<string[]> {
    const lines = async (): Promise<string[]> => (await this.read().catch(() => '')).trimEnd().split('\n')
    const before = lines()
    return async () => {
      const [earlier, now] = await Promise.all([before, lines()])
      const first = now.findIndex((line, at) => line !== earlier[at])
      return first < 0 ? [] : now.slice(first)
    }
  }

  /** Like `read`, with the start of any unfinished sequence, for whoever takes the rest of the output over. */
  async readAndLetGo(): Promise<string> {
    const [text, unfinished] = [this.read(), this.#unsent]
    return (await text) + unfinished
  }

  lastRows(count?: number): Promise<string> {
    return this.#use('lastRows', count)
  }

  /** Hides these in all that is saved from now on, as when a key has been typed in front of a command. */
  keepOffDisk(secrets: string[]): void {
    for (const secret of secrets) this.#secrets.add(secret)
    if (secrets.length > 0) this.emit('written')
  }

  async save(): ReturnType<HeadlessScreen['save']> {
    const saved = await this.#use('save', [...this.#secrets])
    this.#lastSaved = () => unpackScreen(saved.bytes)
    return saved
  }

  visible(): Promise<VisibleScreen> {
    return this.#use('visible')
  }

  /** Waits for what a terminal at `place` should be given next. Nothing waits for a terminal that does not ask. */
  async follow(place: FollowPosition, signal: AbortSignal): Promise<Followed> {
    const next = place.isPartial
      ? await sleep(PREVIEW_MS, null, { signal })
      : await this.#log.after(place.position, signal)
    if (next) return { ...next, isPartial: false, isSnapshot: false }
    const isPartial = performance.now() - this.#floodedAt < FLOOD.ms
    const [text, size, position] = [this.#use('snapshot', !isPartial), this.#size, this.#log.end]
    return { updates: [size, await text], position, isPartial, isSnapshot: true }
  }

  dispose(): void {
    if (this.#state === 'open') this.#use('dispose').catch(this.#thread.report)
    this.#state = 'disposed'
    this.#thread.off('died', this.#lose)
    clearTimeout(this.#batchTimer)
    this.#log.invalidate()
  }

  readonly #lose = (): void => {
    this.#state = 'lost'
    this.#log.invalidate()
  }

  /** Calls the headless terminal, after all output that has been written here. */
  #use<Method extends keyof HeadlessScreen>(
    method: Method,
    ...args: Parameters<HeadlessScreen[Method]>
  ): ReturnType<HeadlessScreen[Method]> {
    if (this.#unsent !== '') this.#flush()
    return this.#call(method, args)
  }

  #call<Method extends keyof HeadlessScreen>(
    method: Method,
    args: Parameters<HeadlessScreen[Method]>,
  ): ReturnType<HeadlessScreen[Method]> {
    if (this.#state === 'lost') {
      this.#state = 'open'
      this.#thread.open(this.#id, this.#size, this.#lastSaved())
    }
    return this.#thread.use(this.#id, method, args)
  }

  /** Passes on the output so far. An unfinished sequence stays behind, so that no snapshot falls in the middle of one. */
  #flush(): void {
    clearTimeout(this.#batchTimer)
    this.#batchTimer = undefined
    const text = this.#unsent.slice(0, startOfUnfinishedEscape(this.#unsent))
    if (text === '') return
    this.#unsent = this.#unsent.slice(text.length)
    this.#batchTimer = setTimeout(() => this.#flush(), BATCH.ms)
    this.#log.append(text)
    this.#noteBurst(text.length)
    this.#addUnparsed(text.length)
    void this.#call('write', [text])
      .catch((error: unknown): Parsed => (this.#thread.report(error), { replies: '', signals: [] }))
      .then(({ replies, signals, copied }) => {
        this.#addUnparsed(-text.length)
        if (replies) this.emit('reply', replies)
        if (copied) this.emit('copy', copied)
        for (const signal of signals) this.emit('signal', signal)
      })
    this.emit('written')
  }

  #addUnparsed(characters: number): void {
    const before = this.isBacklogged
    this.#unparsed += characters
    if (this.isBacklogged !== before) this.emit('backlog', !before)
  }

  #noteBurst(characters: number): void {
    const now = performance.now()
    if (now - this.#burst.since > FLOOD.ms) this.#burst = { since: now, characters: 0 }
    this.#burst.characters += characters
    if (this.#burst.characters > FLOOD.characters) this.#floodedAt = now
  }
}
