import type { AppState } from '../../shared/app-state.ts'
import { act, showError } from '../bridge.ts'
import { activePane, useApp } from '../store.ts'
import { isDark, systemIsDark, terminalOptions } from './appearance.ts'
import { PaneTerminal } from './pane-terminal.ts'
import { loadSymbolFonts } from './symbol-fonts.ts'

/** Unpacking the fonts would hold up the first prompt. */
const PANES_FIRST_MS = 300

/** Terminals live outside React, so that a change of layout moves them and loses nothing. */
const terminals = new Map<string, PaneTerminal>()
let appearance = ''

/** Undefined for a pane that has never been in view. */
export function terminalOf(paneId: string | undefined): PaneTerminal | undefined {
  return terminals.get(paneId ?? '')
}

/** The terminal of a pane that is coming into view. */
export function openTerminal(paneId: string): PaneTerminal {
  const terminal = terminals.get(paneId) ?? new PaneTerminal(paneId, terminalOptions(useApp.getState().settings))
  terminals.set(paneId, terminal)
  return terminal
}

/** Brings a pane into view. One that is in view already changes no state, so the keyboard is handed over here. */
export function goToPane(paneId: string): void {
  act('pane.focus', { paneId })
  terminals.get(paneId)?.xterm.focus()
}

/** Follows the system's theme, and makes up for the fonts that it lacks. It must wait for the first state. */
export function followSystemLook(): void {
  const sync = (): void => syncTerminals(useApp.getState())
  systemIsDark.addEventListener('change', sync)
  if (useApp.getState().platform === 'linux') setTimeout(() => loadSymbolFonts().then(sync, showError), PANES_FIRST_MS)
}

/** Disposes of the terminals of closed panes, and gives the others the present settings. */
export function syncTerminals({ panes, settings, qa }: AppState): void {
  const options = terminalOptions(settings)
  for (const [id, terminal] of terminals) {
    if (panes.some((pane) => pane.id === id)) continue
    terminal.dispose()
    terminals.delete(id)
  }
  if (appearance !== JSON.stringify(options)) {
    appearance = JSON.stringify(options)
    document.documentElement.dataset.theme = isDark(settings) ? 'dark' : 'light'
    document.documentElement.style.setProperty('--terminal', options.theme?.background ?? null)
    for (const terminal of terminals.values()) {
      terminal.xterm.options = options
      terminal.fit()
    }
  }
  if (qa) window.tenderQa ??= Object.freeze({ paneText })
}

function paneText(paneId: string, lastRows?: number): string | null {
  return terminals.get(paneId)?.text(lastRows) ?? window.tender.textForQa(paneId, lastRows)
}

/** Gives the keyboard back to the active terminal after the mouse has used something that takes no typing. */
export function returnFocusAfterClicks(): void {
  window.addEventListener('pointerup', ({ target }) => setTimeout(() => returnFocus(target)), { capture: true })
}

function returnFocus(clicked: EventTarget | null): void {
  const { activeElement: focused, body } = document
  const wasUsed = focused?.matches('button') && clicked instanceof Node && focused.contains(clicked)
  const takesNoTyping = focused === body || wasUsed || focused?.matches('[role=separator], .divider')
  // The user may be about to copy the text of a notice.
  if (!takesNoTyping || document.querySelector('dialog[open]') || getSelection()?.isCollapsed === false) return
  const clickedPane = clicked instanceof Element && clicked.closest<HTMLElement>('[data-pane-id]')?.dataset.paneId
  terminalOf(clickedPane || activePane(useApp.getState())?.id)?.xterm.focus()
}
