import { FitAddon } from '@xterm/addon-fit'
import { SearchAddon } from '@xterm/addon-search'
import { WebLinksAddon } from '@xterm/addon-web-links'
import { type ITerminalOptions, Terminal } from '@xterm/xterm'
import '@xterm/xterm/css/xterm.css'
import type { PaneView, Size } from '../../shared/panes.ts'
import { SCROLLBACK_LINES } from '../../shared/terminal/following.ts'
import { bracketed, PASTE_END, PASTE_START } from '../../shared/terminal/paste.ts'
import { screenText } from '../../shared/terminal/screen-text.ts'
import { setUpTerminal } from '../../shared/terminal/set-up.ts'
import { agentViews, type TerminalWatcher } from '../agent-views.ts'
import { act } from '../bridge.ts'
import { paneIn, useApp } from '../store.ts'
import { Follower } from './follower.ts'
import { drawOnGpu } from './gpu-drawing.ts'

/** Agents read ESC CR as a new line in the prompt, in any keyboard mode. */
const NEW_LINE = '\x1b\r'

const FOCUS_REPORT = /^\x1b\[[IO]$/

/** The page's view of one pane: it draws the pane's screen, and passes keys on. */
export class PaneTerminal {
  readonly xterm: Terminal
  readonly search = new SearchAddon()
  readonly #paneId: string
  readonly #element = document.createElement('div')
  readonly #fit = new FitAddon()
  readonly #follower: Follower
  readonly #watchers: TerminalWatcher[]
  #askedSize = ''
  #lastFocusReport = ''
  #stopDrawing: (() => void) | null = null

  constructor(paneId: string, options: ITerminalOptions) {
    this.#paneId = paneId
    this.#element.className = 'terminal-box'
    const xterm = (this.xterm = new Terminal({
      ...options,
      scrollback: SCROLLBACK_LINES,
      lineHeight: 1.15,
      // A program picks its colours once, and the theme can change under it.
      minimumContrastRatio: 4.5,
      allowProposedApi: true,
      linkHandler: { activate: openLink },
    }))
    for (const addon of [this.#fit, this.search, new WebLinksAddon(openLink)]) xterm.loadAddon(addon)
    setUpTerminal(xterm, useApp.getState().platform)
    this.#follower = new Follower(paneId, xterm, (size) => this.#resize(size))
    this.#watchers = [...agentViews.values()].flatMap((views) => views.watch(paneId, xterm))

    xterm.onData((data) => this.#send(data))
    xterm.onKey(() => {
      this.#follower.noteKey()
      for (const watcher of this.#watchers) watcher.typed?.()
    })
    xterm.onBinary((text) => act('pane.input', { paneId, text, kind: 'binary' }))
    xterm.attachCustomKeyEventHandler((event) => this.#leavesToXterm(event))
  }

  /** Null unless this terminal has those rows, and is up to date. */
  text(lastRows?: number): string | null {
    return this.#follower.has(lastRows) ? screenText(this.xterm, lastRows) : null
  }

  show(container: HTMLElement, webgl: boolean): void {
    container.append(this.#element)
    if (!this.xterm.element) this.xterm.open(this.#element)
    if (webgl) this.#stopDrawing ??= drawOnGpu(this.xterm)
    this.fit()
    this.#follower.start()
  }

  hide(): void {
    this.#follower.stop()
    this.#stopDrawing?.()
    this.#stopDrawing = null
    this.#element.remove()
  }

  /** Asks for the size that fits. The terminal takes it when it comes back, in its place among the output. */
  fit(): void {
    const size = this.#element.clientHeight > 0 ? this.#fit.proposeDimensions() : undefined
    if (!size?.cols || !size.rows || JSON.stringify(size) === this.#askedSize) return
    this.#askedSize = JSON.stringify(size)
    act('pane.resize', { paneId: this.#paneId, size })
  }

  dispose(): void {
    for (const watcher of this.#watchers) watcher.dispose?.()
    this.hide()
    this.xterm.dispose()
  }

  get #pane(): PaneView | undefined {
    return paneIn(useApp.getState(), this.#paneId)
  }

  #resize({ cols, rows }: Size): void {
    if (cols === this.xterm.cols && rows === this.xterm.rows) return
    for (const watcher of this.#watchers) watcher.beforeResize?.()
    this.xterm.resize(cols, rows)
  }

  #send(data: string): void {
    if (FOCUS_REPORT.test(data)) {
      // A snapshot turns focus reports on again, which the program has not asked for.
      if (this.#follower.isInSnapshot && data === this.#lastFocusReport) return
      this.#lastFocusReport = data
    }
    const isPaste = data.startsWith(PASTE_START) && data.endsWith(PASTE_END)
    const text = isPaste ? bracketed(data.slice(PASTE_START.length, -PASTE_END.length)) : data
    const isTyped = isPaste || !data.startsWith('\x1b')
    if (isTyped) for (const watcher of this.#watchers) watcher.typed?.()
    act('pane.input', { paneId: this.#paneId, text, kind: isTyped ? 'typed' : 'control' })
  }

  #leavesToXterm(event: KeyboardEvent): boolean {
    const pane = this.#pane
    // With no program to read it, Tab moves on to the notice's buttons.
    if (!pane || !['restoring', 'starting', 'running'].includes(pane.phase.kind)) return event.key !== 'Tab'
    const isAgent = pane.agentId !== null || pane.agent.exact
    const shiftEnter =
      event.key === 'Enter' && event.shiftKey && !(event.ctrlKey || event.altKey || event.metaKey || event.isComposing)
    if (!isAgent || !shiftEnter) return true
    event.preventDefault()
    if (event.type === 'keydown') act('pane.input', { paneId: this.#paneId, text: NEW_LINE, kind: 'typed' })
    return false
  }
}

/** Opens a link on a click with Ctrl or Cmd. As in other terminals, a plain click selects. */
function openLink(event: MouseEvent, url: string): void {
  if (event.ctrlKey || event.metaKey) act('app.open-link', { url })
}
