import { act } from '../bridge.ts'
import { terminalOf } from '../terminal/terminals.ts'

/** The event by which an element that has the focus can do the selecting itself. It then prevents the default. */
export const SELECT_ALL = 'select-all'

export function selectAll(paneId: string | undefined): void {
  const focused = document.activeElement
  if (focused?.closest('.xterm')) terminalOf(paneId)?.xterm.selectAll()
  else if (focused?.dispatchEvent(new Event(SELECT_ALL, { cancelable: true })) !== false)
    act('app.edit', { action: 'selectAll' })
}
