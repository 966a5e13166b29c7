import type { ISearchOptions } from '@xterm/addon-search'
import { ChevronDown, ChevronUp, X } from 'lucide-react'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import { usePage } from '../store.ts'
import { IconButton } from '../ui/Button.tsx'
import { terminalOf } from './terminals.ts'

/** Outlines, which read on both themes. */
const OPTIONS: ISearchOptions = {
  decorations: {
    matchBorder: '#c9922a',
    matchOverviewRuler: '#c9922a',
    activeMatchBorder: '#5b7cfa',
    activeMatchColorOverviewRuler: '#5b7cfa',
  },
}

export function FindBar({ paneId }: { paneId: string }): ReactNode {
  const search = terminalOf(paneId)?.search
  const input = useRef<HTMLInputElement>(null)
  const [text, setText] = useState('')
  const [{ resultIndex, resultCount }, setResults] = useState({ resultIndex: -1, resultCount: 0 })

  useEffect(() => {
    input.current?.focus()
    const listening = search?.onDidChangeResults(setResults)
    return () => {
      listening?.dispose()
      search?.clearDecorations()
    }
  }, [search])

  const find = (forward: boolean): void =>
    void (forward ? search?.findNext(text, OPTIONS) : search?.findPrevious(text, OPTIONS))
  const close = (): void => usePage.setState({ searchedPaneId: null })
  const position = resultIndex < 0 ? `${resultCount}+` : `${resultIndex + 1} of ${resultCount}`
  return (
    <div
      role="search"
      className="find-bar row"
      onKeyDown={({ key, nativeEvent }) => key === 'Escape' && !nativeEvent.isComposing && close()}
    >
      <input
        ref={input}
        aria-label="Find in the terminal"
        placeholder="Find"
        value={text}
        onChange={({ target }) => {
          setText(target.value)
          search?.findPrevious(target.value, { ...OPTIONS, incremental: true })
        }}
        onKeyDown={({ key, shiftKey, nativeEvent }) => key === 'Enter' && !nativeEvent.isComposing && find(shiftKey)}
      />
      <output className="muted">{text && (resultCount === 0 ? 'No match' : position)}</output>
      <IconButton icon={ChevronUp} label="Earlier match" onClick={() => find(false)} />
      <IconButton icon={ChevronDown} label="Later match" onClick={() => find(true)} />
      <IconButton icon={X} label="Close the search" onClick={close} />
    </div>
  )
}
