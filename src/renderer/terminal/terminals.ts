import type { AppState } from '../../shared/app-state.ts'
import { act } from '../bridge.ts'
import { useApp, usePage } from '../store.ts'
import { isDark, systemIsDark, terminalOptions } from './appearance.ts'
import { PaneTerminal } from './pane-terminal.ts'
import { screenText } from '../../shared/terminal/screen-text.ts'

/** Terminals live outside React, so that a change of layout moves them and loses nothing. */
const terminals = new Map<string, PaneTerminal>()
let appearance = ''

export function terminalOf(paneId: string | undefined): PaneTerminal | undefined {
  return terminals.get(paneId ?? '')
}

/** Brings a pane into view. One that is in view already changes no state, so the keyboard is handed over here. */
export function goToPane(paneId: string): void {
  act('pane.focus', { paneId })
  terminals.get(paneId)?.xterm.focus()
}

export function connectTerminals(): void {
  window.tender.on('pane.replay', (replay) => terminals.get(replay.paneId)?.replay(replay))
  window.tender.on('pane.output', (output) => terminals.get(output.paneId)?.write(output))
  systemIsDark.addEventListener('change', () => syncTerminals(useApp.getState()))
}

/** Gives each pane a terminal, and each terminal the present settings. */
export function syncTerminals({ panes, settings, qa }: AppState): void {
  const options = terminalOptions(settings)
  const ids = new Set(panes.map(({ id }) => id))
  for (const [id, terminal] of terminals) {
    if (ids.has(id)) continue
    terminal.dispose()
    terminals.delete(id)
    usePage.setState(({ titles: { [id]: _closed, ...titles } }) => ({ titles }))
  }
  if (appearance !== JSON.stringify(options)) {
    appearance = JSON.stringify(options)
    document.documentElement.dataset.theme = isDark(settings) ? 'dark' : 'light'
    for (const terminal of terminals.values()) {
      terminal.xterm.options = options
      terminal.fit()
    }
  }
  for (const id of ids) if (!terminals.has(id)) terminals.set(id, new PaneTerminal(id, options))
  if (qa) window.tenderQa ??= Object.freeze({ paneText })
}

function paneText(paneId: string, lastRows?: number): string | null {
  const terminal = terminals.get(paneId)
  return terminal ? screenText(terminal.xterm.buffer.active, lastRows) : null
}
