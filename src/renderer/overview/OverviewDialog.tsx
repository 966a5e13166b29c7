import { X } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useCallback, useEffect, useRef, useState } from 'react'
import { nextRows } from '../../shared/overview.ts'
import { OVERVIEW_WORDS as WORDS, tallyText } from '../../shared/words/overview.ts'
import { act } from '../bridge.ts'
import { closeDialog, useApp } from '../store.ts'
import { IconButton } from '../ui/Button.tsx'
import { Modal } from '../ui/Dialog.tsx'
import { AgentDetail, leaveFor } from './AgentDetail.tsx'
import { AgentRow, rowIdOf } from './AgentRow.tsx'
import './overview.css'

/** How much of the answer's height Page Down moves. */
const PAGE = 0.8

export function OverviewDialog(): ReactNode {
  const panes = useApp((state) => state.panes)
  const [shown, setShown] = useState(() => ({ panes, rows: nextRows([], panes, null) }))
  const [chosenId, choose] = useState<string | null>(null)
  const { rows } = shown
  const position = Math.max(
    0,
    rows.findIndex(({ pane }) => pane.id === chosenId),
  )
  const selected = rows[position]
  if (shown.panes !== panes) setShown({ panes, rows: nextRows(rows, panes, selected?.pane.id ?? null) })
  const list = useRef<HTMLUListElement>(null)
  const field = useRef<HTMLTextAreaElement>(null)
  const body = useRef<HTMLElement>(null)

  useEffect(() => {
    act('overview.show', { paneIds: [] })
    return () => act('overview.show', { paneIds: null })
  }, [])
  const select = useCallback((paneId: string): void => {
    choose(paneId)
    list.current?.focus()
  }, [])
  const isEmpty = !selected
  useEffect(() => void (isEmpty || list.current?.focus()), [isEmpty])

  const onKeyDown = (event: KeyboardEvent): void => {
    const { key, target, shiftKey, ctrlKey, metaKey, nativeEvent } = event
    if (!selected || nativeEvent.isComposing) return
    // A click on plain text gives the focus to the view itself.
    const [inList, inField] = [target === list.current || target === event.currentTarget, target === field.current]
    // The arrows are a reply's own while there is one to edit.
    const canStep = inList || (inField && (field.current?.value === '' || field.current?.readOnly))
    const steps = { ArrowDown: position + 1, ArrowUp: position - 1, ...(inList && { Home: 0, End: rows.length - 1 }) }
    const to = canStep ? (steps as Record<string, number | undefined>)[key] : undefined
    const pages = { PageDown: PAGE, PageUp: -PAGE }[key]
    if (to !== undefined) select((rows[to] ?? selected).pane.id)
    else if (pages) body.current?.scrollBy(0, pages * body.current.clientHeight)
    else if (inList && key === 'Enter') leaveFor(selected, shiftKey ? 'changes' : 'pane')
    else if (inField && key === 'Escape') list.current?.focus()
    else {
      // A letter begins the reply. The field gets it, having the focus by then.
      const isShortcut = (ctrlKey || metaKey) && !event.getModifierState('AltGraph')
      if (!isShortcut && /^(\S|Dead|Process)$/u.test(key)) field.current?.focus()
      return
    }
    event.preventDefault()
  }
  return (
    <Modal label="Overview" className="fills-window">
      <div
        className="overview"
        data-testid="overview"
        tabIndex={-1}
        onKeyDown={onKeyDown}
        onPaste={() => field.current?.focus()}
      >
        <div className="overview-bar row">
          <h2>Overview</h2>
          <p className="grow truncate muted">
            {tallyText(rows.flatMap(({ pane, isClosed }) => (isClosed ? [] : pane)))}
          </p>
          <IconButton icon={X} label="Close" onClick={closeDialog} />
        </div>
        {selected ? (
          <>
            <ul
              ref={list}
              role="listbox"
              aria-label="Agents"
              aria-activedescendant={rowIdOf(selected.pane.id)}
              className="overview-list"
              tabIndex={0}
            >
              {rows.map((row) => (
                <AgentRow key={row.pane.id} {...row} isSelected={row === selected} onSelect={select} />
              ))}
            </ul>
            <AgentDetail key={selected.pane.id} row={selected} bodyRef={body} fieldRef={field} />
            <p className="overview-keys truncate muted">{WORDS.keys}</p>
          </>
        ) : (
          <p className="overview-empty muted">{WORDS.empty}</p>
        )}
      </div>
    </Modal>
  )
}
