import { memo, type ReactNode, useEffect, useRef, useState } from 'react'
import type { HistoryHit, Snippet } from '../../shared/history/history.ts'
import { duration } from '../../shared/words/figures.ts'
import { HISTORY_WORDS } from '../../shared/words/history.ts'
import { AgentIcon } from '../panes/AgentIcon.tsx'
import { useApp } from '../store.ts'

export function keyOf({ conversation }: HistoryHit): string {
  return JSON.stringify(conversation)
}

interface Props {
  id: string
  hit: HistoryHit
  /** The agent's. */
  label: string
  isChosen: boolean
  onChoose(key: string): void
}

export const Hit = memo(function Hit({ id, hit, label, isChosen, onChoose }: Props): ReactNode {
  const { conversation, title, project, branch, updatedAt, isArchived, snippet } = hit
  const icon = useApp(({ offers }) => offers.find(({ spec }) => spec.agent === conversation.agent)?.icon ?? null)
  const [now] = useState(Date.now)
  const row = useRef<HTMLLIElement>(null)
  useEffect(() => {
    if (isChosen) row.current?.scrollIntoView({ block: 'nearest' })
  }, [isChosen])
  const facts = [label, project?.split(/[\\/]/).at(-1), branch, isArchived && 'archived']
  return (
    <li ref={row} id={id} role="option" aria-selected={isChosen} onClick={() => onChoose(keyOf(hit))}>
      <div className="row">
        <AgentIcon path={icon} />
        <strong className="grow truncate">{title ?? HISTORY_WORDS.untitled}</strong>
        <span className="muted">{duration(now - updatedAt)}</span>
      </div>
      <p className="truncate muted">{facts.filter(Boolean).join(' · ')}</p>
      {snippet && <p className="history-snippet">{marked(snippet)}</p>}
    </li>
  )
})

function marked({ text, marks }: Snippet): ReactNode {
  const parts = marks.flatMap(({ start, end }, at) => [
    text.slice(marks[at - 1]?.end, start),
    <mark key={start}>{text.slice(start, end)}</mark>,
  ])
  return [...parts, text.slice(marks.at(-1)?.end)]
}
