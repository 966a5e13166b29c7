import { type KeyboardEvent, type ReactNode, useEffect, useState } from 'react'
import { closeDialog } from '../store.ts'
import { Modal } from '../ui/Dialog.tsx'
import './picker.css'

export interface Choice {
  label: string
  /** Shown at the right: a shortcut, a workspace or a branch. */
  detail?: string
  /** Typed words are also matched against `detail`. */
  searchesDetail?: boolean
  run(): void
}

type Props = { label: string; choices: Choice[]; footer?: ReactNode }

/** A list that narrows to the choices which hold every typed word. */
export function Picker({ label, choices, footer }: Props): ReactNode {
  const [query, setQuery] = useState('')
  const [position, setPosition] = useState(0)
  const words = query.toLowerCase().split(/\s+/)
  const matches = choices.filter((choice) => {
    const text = `${choice.label} ${(choice.searchesDetail && choice.detail) || ''}`.toLowerCase()
    return words.every((word) => text.includes(word))
  })
  const selected = Math.min(position, matches.length - 1)

  useEffect(() => {
    document.getElementById(`choice-${selected}`)?.scrollIntoView({ block: 'nearest' })
  }, [selected])

  const choose = (choice: Choice | undefined): void => {
    if (!choice) return
    closeDialog()
    // Waits until the focus is back where it was, since a command may act on it.
    setTimeout(choice.run)
  }
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key]
    if (step) setPosition((selected + step + matches.length) % Math.max(1, matches.length))
    else if (event.key === 'Enter' && !event.nativeEvent.isComposing) choose(matches[selected])
    else return
    event.preventDefault()
  }
  return (
    <Modal label={label} className="picker">
      <input
        role="combobox"
        aria-label={label}
        aria-expanded
        aria-controls="choices"
        aria-activedescendant={selected < 0 ? undefined : `choice-${selected}`}
        placeholder={label}
        value={query}
        onChange={({ target }) => {
          setQuery(target.value)
          setPosition(0)
        }}
        onKeyDown={onKeyDown}
      />
      <ul id="choices" role="listbox" aria-label="Choices" hidden={matches.length === 0}>
        {matches.map((choice, at) => (
          <li
            key={at}
            id={`choice-${at}`}
            role="option"
            className="row"
            aria-selected={at === selected}
            onClick={() => choose(choice)}
          >
            <span className="grow truncate">{choice.label}</span>
            <kbd>{choice.detail}</kbd>
          </li>
        ))}
      </ul>
      {matches.length === 0 && <p className="muted">Nothing matches.</p>}
      {footer && <div className="picker-footer row">{footer}</div>}
    </Modal>
  )
}
