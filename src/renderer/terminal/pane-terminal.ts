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
import { act, showError } from '../bridge.ts'
import { paneIn, useApp } from '../store.ts'
import { FileLinks } from './file-links.ts'
import { Follower } from './follower.ts'
import { drawOnGpu } from './gpu-drawing.ts'
import { LinkClicks } from './link-clicks.ts'
import { pasteTransfer } from './paste-files.ts'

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
  readonly #linkClicks = new LinkClicks()
  readonly #follower: Follower
  readonly #watchers: TerminalWatcher[]
  #askedSize = ''
  #lastFocusReport = ''
  /** The key that is down asks for a new line, so the Enter that xterm makes of it is replaced. */
  #isNewLineKeyDown = false
  #stopDrawing: (() => void) | null = null

  constructor(paneId: string, options: ITerminalOptions) {
    this.#paneId = paneId
    this.#element.className = 'terminal-box'
    const urls = this.#linkClicks.opening((url) => act('app.open-link', { url }))
    const xterm = (this.xterm = new Terminal({
      ...options,
      scrollback: SCROLLBACK_LINES,
      lineHeight: 1.15,
      // A program picks its colours once, and the theme can change under it.
      minimumContrastRatio: 4.5,
      allowProposedApi: true,
      linkHandler: urls,
      // Elsewhere, Shift selects while a program has the mouse.
      macOptionClickForcesSelection: true,
    }))
    for (const addon of [this.#fit, this.search, new WebLinksAddon(urls.activate, urls)]) xterm.loadAddon(addon)
    xterm.registerLinkProvider(new FileLinks(paneId, xterm, this.#linkClicks))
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
    this.#element.addEventListener('paste', (event) => this.#pasteFiles(event), { capture: true })
  }

  /** Null unless this terminal has those rows, and is up to date. */
  text(lastRows?: number): string | null {
    return this.#follower.has(lastRows) ? screenText(this.xterm, lastRows) : null
  }

  show(container: HTMLElement, webgl: boolean): void {
    container.append(this.#element)
    if (!this.xterm.element) {
      this.xterm.open(this.#element)
      this.#linkClicks.keepCurrent(this.xterm)
      this.#linkClicks.keepFromProgram(this.xterm)
    }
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

  /** xterm pastes only text. */
  #pasteFiles(event: ClipboardEvent): void {
    if (!event.clipboardData?.files.length) return
    event.preventDefault()
    event.stopPropagation()
    pasteTransfer(this.#paneId, this.xterm, event.clipboardData).catch(showError)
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
    act('pane.input', {
      paneId: this.#paneId,
      text: this.#isNewLineKeyDown && data === '\r' ? NEW_LINE : text,
      kind: isTyped ? 'typed' : 'control',
    })
  }

  #leavesToXterm(event: KeyboardEvent): boolean {
    const pane = this.#pane
    const isAgent = pane !== undefined && (pane.agentId !== null || pane.agent.exact)
    const isShiftEnter = event.key === 'Enter' && event.shiftKey && !(event.ctrlKey || event.altKey || event.metaKey)
    // xterm is left to handle the key, since it first sends what an input method has composed.
    this.#isNewLineKeyDown = isAgent && isShiftEnter && event.type !== 'keyup'
    // With no program to read it, Tab moves on to the notice's buttons.
    return event.key !== 'Tab' || ['restoring', 'starting', 'running'].includes(pane?.phase.kind ?? '')
  }
}
