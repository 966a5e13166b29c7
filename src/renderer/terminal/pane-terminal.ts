import { FitAddon } from '@xterm/addon-fit'
import { SearchAddon } from '@xterm/addon-search'
import { Unicode11Addon } from '@xterm/addon-unicode11'
import { WebLinksAddon } from '@xterm/addon-web-links'
import { type ITerminalOptions, Terminal } from '@xterm/xterm'
import '@xterm/xterm/css/xterm.css'
import { type AgentSignal, MESSAGE_LIMIT } from '../../shared/agent-status.ts'
import type { Events } from '../../shared/calls/contract.ts'
import { act } from '../bridge.ts'
import { paneIn, useApp, usePage } from '../store.ts'
import { CodexDraft } from '../codex/codex-draft.ts'
import { drawOnGpu } from './gpu-drawing.ts'
import { HintScanner } from '../codex/hint-scanner.ts'
import { OutputPacer } from './output-pacer.ts'

const SCROLLBACK_LINES = 10_000

/** Hints, titles and bells are passed on at most this often, however fast a program sends them. */
const REPORT_MS = 100

/** Agents read ESC CR as a new line in the prompt, in any keyboard mode. */
const NEW_LINE = '\x1b\r'

const ERASE_ALL = 2

const BRACKETED = /^\x1b\[200~(.*)\x1b\[201~$/s
const CONTROLS = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]/g

/** One pane's xterm. It parses from the start and for good, in view or not, so a hidden pane never stalls. */
export class PaneTerminal {
  readonly xterm: Terminal
  readonly search = new SearchAddon()
  readonly draft: CodexDraft
  readonly #paneId: string
  readonly #element = document.createElement('div')
  readonly #fit = new FitAddon()
  readonly #pacer: OutputPacer
  readonly #hints = new HintScanner()
  /** The latest of each type, in the order of arrival. */
  readonly #signals = new Map<AgentSignal['type'], AgentSignal>()
  #reportTimer: number | undefined
  /** Old output must not be answered or reported a second time. */
  #replaying = true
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
    for (const addon of [this.#fit, this.search, new Unicode11Addon(), new WebLinksAddon(openLink)])
      xterm.loadAddon(addon)
    xterm.unicode.activeVersion = '11'
    this.draft = new CodexDraft(xterm)
    this.#pacer = new OutputPacer(xterm, (offset, credit) => act('pane.acknowledge', { paneId, offset, credit }))

    xterm.onData((data) => {
      const pasted = BRACKETED.exec(data)?.[1]
      // Pasted text must not end its own bracket, or hold a key such as Ctrl-U.
      const text = pasted === undefined ? data : `\x1b[200~${pasted.replace(CONTROLS, '')}\x1b[201~`
      const typed = pasted !== undefined || !data.startsWith('\x1b')
      if (typed) this.draft.typed()
      if (typed || !this.#replaying) act('pane.input', { paneId, text, kind: typed ? 'typed' : 'reply' })
    })
    xterm.onKey(() => {
      this.#pacer.typed()
      this.draft.typed()
    })
    xterm.onBinary((text) => act('pane.input', { paneId, text, kind: 'binary' }))
    xterm.attachCustomKeyEventHandler((event) => this.#leavesToXterm(event))
    xterm.onWriteParsed(() => (this.#reportTimer ??= window.setTimeout(() => this.#report(), REPORT_MS)))
    xterm.onBell(() => this.#note({ type: 'bell' }))
    xterm.onTitleChange((title) => this.#note({ type: 'title', text: title.slice(0, MESSAGE_LIMIT) }))
    for (const [code, type] of [
      [7501, 'osc-7501'],
      [9, 'osc-9'],
    ] as const) {
      xterm.parser.registerOscHandler(code, (text) => {
        this.#note({ type, text: text.slice(0, MESSAGE_LIMIT) })
        return true
      })
    }
    xterm.parser.registerCsiHandler({ final: 'J' }, ([part]) => {
      if (part === ERASE_ALL) this.#hints.forget()
      return false
    })
    act('pane.attach', { paneId })
  }

  replay({ text, size }: Events['pane.replay']): void {
    this.xterm.resize(size.cols, size.rows)
    this.xterm.write(text, () => {
      this.#report()
      this.#replaying = false
      this.fit()
    })
  }

  write({ text, offset }: Events['pane.output']): void {
    this.#pacer.push(text, offset)
  }

  show(container: HTMLElement, webgl: boolean): void {
    container.append(this.#element)
    if (!this.xterm.element) this.xterm.open(this.#element)
    if (webgl) this.#stopDrawing ??= drawOnGpu(this.xterm)
    this.fit()
  }

  hide(): void {
    this.#stopDrawing?.()
    this.#stopDrawing = null
    this.#element.remove()
  }

  fit(): void {
    if (this.#replaying || this.#element.clientHeight === 0) return
    const { cols, rows } = this.xterm
    this.draft.beforeResize()
    this.#fit.fit()
    if (cols === this.xterm.cols && rows === this.xterm.rows) return
    act('pane.resize', { paneId: this.#paneId, size: { cols: this.xterm.cols, rows: this.xterm.rows } })
  }

  dispose(): void {
    clearTimeout(this.#reportTimer)
    this.#pacer.stop()
    this.hide()
    this.xterm.dispose()
  }

  #leavesToXterm(event: KeyboardEvent): boolean {
    const pane = paneIn(useApp.getState(), this.#paneId)
    // With no program to read it, Tab moves on to the notice's buttons.
    if (pane?.phase.kind !== 'running') return event.key !== 'Tab'
    const isAgent = pane.spec.kind === 'codex' || pane.spec.kind === 'agent' || pane.agent.exact
    const shiftEnter =
      event.key === 'Enter' && event.shiftKey && !(event.ctrlKey || event.altKey || event.metaKey || event.isComposing)
    if (!isAgent || !shiftEnter) return true
    event.preventDefault()
    if (event.type === 'keydown') act('pane.input', { paneId: this.#paneId, text: NEW_LINE, kind: 'typed' })
    return false
  }

  #note(signal: AgentSignal): void {
    // Codex goes idle straight after "done", and that must not hide it.
    if (signal.type === 'osc-7501' && signal.text.includes('state=idle')) this.#passSignalsOn()
    this.#signals.delete(signal.type)
    this.#signals.set(signal.type, signal)
  }

  #report(): void {
    clearTimeout(this.#reportTimer)
    this.#reportTimer = undefined
    this.#passSignalsOn()
    const hint = this.#hints.scan(this.xterm.buffer.active)
    if (hint && !this.#replaying)
      act('pane.hint', { paneId: this.#paneId, hint: { ...hint, folder: hint.folder || null } })
  }

  #passSignalsOn(): void {
    for (const signal of this.#signals.values()) {
      if (signal.type === 'title')
        usePage.setState(({ titles }) => ({ titles: { ...titles, [this.#paneId]: signal.text } }))
      if (!this.#replaying) act('pane.signal', { paneId: this.#paneId, signal })
    }
    this.#signals.clear()
  }
}

/** As in other terminals, a plain click selects. */
function openLink(event: MouseEvent, url: string): void {
  if (event.ctrlKey || event.metaKey) act('app.open-link', { url })
}
