import { Terminal } from '@xterm/headless'
import pLimit from 'p-limit'
import { type AgentSignal, MOST_PARTS } from '../../../shared/agent-status.ts'
import type { Size } from '../../../shared/panes.ts'
import { SCROLLBACK_LINES } from '../../../shared/terminal/following.ts'
import { screenText, textOfRows } from '../../../shared/terminal/screen-text.ts'
import { setUpTerminal } from '../../../shared/terminal/set-up.ts'
import type { Theme } from '../../../shared/terminal/themes.ts'
import { writeInSlices } from '../../../shared/terminal/write-in-slices.ts'
import { Colours } from './colours.ts'
import { listenForCopies } from './copies.ts'
import { FRESH_LINE } from './escapes.ts'
import { packScreen, type SavedScreen, withoutSecrets } from './saved-screen.ts'
import { listenForSignals } from './signals.ts'
import { scrollbackOf, snapshotOf } from './snapshot.ts'
import { type VisibleScreen, visibleScreenOf } from './visible-screen.ts'
import { eraseNormalBuffer } from './xterm-internals.ts'

/** Of a flood of signals, only the last few of each type can still matter. */
const SIGNALS_OF_A_TYPE = 8

/** What a piece of output asked of the terminal, and told it. */
export interface Parsed {
  replies: string
  signals: AgentSignal[]
  /** The last text that it asked to have on the clipboard. */
  copied?: string
}

/** A terminal without a window. Each method takes effect after all that was asked before it. */
export class HeadlessScreen {
  readonly #terminal: Terminal
  readonly #colours: Colours
  readonly #inTurn = pLimit(1)
  #parsed: Parsed = { replies: '', signals: [] }

  constructor(size: Size, saved: SavedScreen | null, theme: () => Theme) {
    const options = { ...(saved?.size ?? size), scrollback: SCROLLBACK_LINES, allowProposedApi: true }
    // xterm would print each sequence that it cannot parse.
    const terminal = (this.#terminal = new Terminal({ ...options, logLevel: 'off' }))
    setUpTerminal(terminal, process.platform)
    const reply = (text: string): void => void (this.#parsed.replies += text)
    this.#colours = new Colours(terminal.parser, theme, reply)
    terminal.onData(reply)
    listenForSignals(terminal, (signal) => this.#note(signal), reply)
    listenForCopies(terminal.parser, (text) => (this.#parsed.copied = text))
    if (!saved) return
    // Scrollback that was stored as raw output can hold queries and signals, which were for an earlier run.
    void this.#after(saved.text + FRESH_LINE, () => this.#takeParsed())
    void this.resize(size)
  }

  /** The next write does not wait for this one, since xterm's queue keeps their order. */
  write(text: string): Promise<Parsed> {
    return new Promise((resolve, reject) => {
      this.#inTurn(() => writeInSlices(this.#terminal, text, () => resolve(this.#takeParsed()))).catch(reject)
    })
  }

  resize({ cols, rows }: Size): Promise<void> {
    return this.#after('', () => this.#terminal.resize(cols, rows))
  }

  /** Erases the scrollback, even behind a pager, and with `screenToo` every row of the screen but the cursor's. */
  clear(screenToo: boolean): Promise<void> {
    return this.#after('\x1b[3J', () => {
      if (this.#terminal.buffer.active.type === 'alternate') eraseNormalBuffer(this.#terminal)
      else if (screenToo) this.#terminal.clear()
    })
  }

  snapshot(withScrollback: boolean): Promise<string> {
    return this.#after('', () => snapshotOf(this.#terminal, withScrollback) + this.#colours.snapshot)
  }

  /** `characters` is the size before compression. Dots stand for each of the `secrets`. */
  save(secrets: string[] = []): Promise<{ bytes: Uint8Array; characters: number }> {
    return this.#after('', () => {
      const { cols, rows } = this.#terminal
      const text = withoutSecrets(scrollbackOf(this.#terminal), secrets)
      return { bytes: packScreen({ size: { cols, rows }, text }), characters: text.length }
    })
  }

  /** The scrollback and the screen as plain text. It ends in a line break unless the cursor is within a line. */
  read(): Promise<string> {
    return this.#after('', () => {
      const { buffer, cols } = this.#terminal
      const { normal, active } = buffer
      const above =
        active.type === 'alternate' && normal.baseY > 0 ? `${textOfRows(normal, cols, 0, normal.baseY)}\n` : ''
      const text = above + screenText(this.#terminal)
      return text && active.cursorX === 0 ? `${text}\n` : text
    })
  }

  /** The last rows of the buffer in use, as the page would read its own terminal. */
  lastRows(count?: number): Promise<string> {
    return this.#after('', () => screenText(this.#terminal, count))
  }

  visible(): Promise<VisibleScreen> {
    return this.#after('', () => visibleScreenOf(this.#terminal))
  }

  dispose(): Promise<void> {
    return this.#after('', () => this.#terminal.dispose())
  }

  /** Runs `step` once `text` is parsed, and before any later text is. */
  #after<T>(text: string, step: () => T): Promise<T> {
    return this.#inTurn(async () => {
      await new Promise<void>((resolve) => this.#terminal.write(text, resolve))
      return step()
    })
  }

  #takeParsed(): Parsed {
    const parsed = this.#parsed
    this.#parsed = { replies: '', signals: [] }
    return parsed
  }

  #note(signal: AgentSignal): void {
    const { signals } = this.#parsed
    const [oldest, ...others] = signals.filter(({ type }) => type === signal.type)
    if (oldest && others.length + 1 >= (signal.type === 'part' ? MOST_PARTS : SIGNALS_OF_A_TYPE))
      signals.splice(signals.indexOf(oldest), 1)
    signals.push(signal)
  }
}
