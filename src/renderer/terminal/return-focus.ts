import { activePane, useApp } from '../store.ts'
import { terminalOf } from './terminals.ts'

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
