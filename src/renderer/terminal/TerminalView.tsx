import { type DragEvent, type ReactNode, useEffect, useLayoutEffect, useRef } from 'react'
import { act, showError } from '../bridge.ts'
import { paneIn, useApp, usePage } from '../store.ts'
import { wantsWebgl } from './gpu-drawing.ts'
import { pasteTransfer } from './paste-files.ts'
import { openTerminal, terminalOf } from './terminals.ts'
import './terminal.css'

type Props = { paneId: string; visible: boolean; active: boolean }

export function TerminalView({ paneId, visible, active }: Props): ReactNode {
  const ref = useRef<HTMLDivElement>(null)
  const covered = usePage(({ dialog }) => dialog !== null)
  const isSearched = usePage(({ searchedPaneId }) => searchedPaneId === paneId)
  const running = useApp((state) => paneIn(state, paneId)?.phase.kind === 'running')
  const webgl = useApp(({ settings }) => wantsWebgl(settings))
  const quitting = useApp(({ quit }) => quit.kind !== 'no' && quit.kind !== 'finishing-work')

  useLayoutEffect(() => {
    if (!visible || !ref.current) return undefined
    const terminal = openTerminal(paneId)
    terminal.show(ref.current, webgl)
    const observer = new ResizeObserver(() => terminal.fit())
    observer.observe(ref.current)
    return () => {
      observer.disconnect()
      terminal.hide()
    }
  }, [paneId, visible, webgl])

  useEffect(() => {
    if (isSearched && document.activeElement?.closest('.find-bar')) return
    if (visible && active && !covered && !quitting) terminalOf(paneId)?.xterm.focus()
  }, [paneId, visible, active, covered, isSearched, quitting])

  // The button that started the program has gone, and taken the focus with it.
  useEffect(() => {
    if (running && visible && active && document.activeElement === document.body) terminalOf(paneId)?.xterm.focus()
  }, [paneId, visible, active, running])

  const drop = async (event: DragEvent): Promise<void> => {
    event.preventDefault()
    const xterm = terminalOf(paneId)?.xterm
    if (!xterm) return
    xterm.focus()
    await pasteTransfer(paneId, xterm, event.dataTransfer)
  }

  return (
    <div
      ref={ref}
      className="terminal-view fill"
      onDragOver={(event) => event.preventDefault()}
      onDrop={(event) => void drop(event).catch(showError)}
      onContextMenu={(event) => {
        // xterm puts its hidden field under the mouse, which would get the menu for text as well.
        event.preventDefault()
        act('app.context-menu', undefined)
      }}
    />
  )
}
