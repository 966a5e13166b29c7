import { memo, type ReactNode, useEffect, useLayoutEffect, useRef, useState } from 'react'
import type { Entry } from '../../shared/conversations.ts'
import { messageOf } from '../../shared/errors.ts'
import type { Passage, PassageRef, TranscriptPage } from '../../shared/history/history.ts'
import { marksIn } from '../../shared/history/matches.ts'
import { HISTORY_WORDS as WORDS } from '../../shared/words/history.ts'
import { withPictures } from '../../shared/words/review.ts'
import { call } from '../bridge.ts'
import { Button } from '../ui/Button.tsx'
import { Markdown } from '../ui/Markdown.tsx'

/** A hit that the next key replaces is not drawn, so that typing never waits for a transcript. */
const SETTLE_MS = 120

/** A single letter would mark a large part of a long text. */
const MOST_MARKS = 2000

type Action = Extract<Entry, { kind: 'command' | 'edit' }>

/** A conversation, opened at a passage, with the query's words marked. `label` is the agent's. */
export default function Transcript({
  openAt,
  query,
  label,
}: {
  openAt: PassageRef
  query: string
  label: string
}): ReactNode {
  const [first] = useState(openAt)
  const [page, setPage] = useState<TranscriptPage | null>(null)
  const [problem, setProblem] = useState<string | null>(null)
  const article = useRef<HTMLElement>(null)
  const isLoaded = page !== null
  const failed = (error: unknown): void => setProblem(messageOf(error))

  useEffect(() => {
    const load = (): void =>
      void call('history.transcript', { ...first, direction: 'around' }).then(
        (loaded) => (loaded ? setPage(loaded) : setProblem(WORDS.deleted)),
        failed,
      )
    const timer = setTimeout(load, SETTLE_MS)
    return () => clearTimeout(timer)
  }, [first])
  useLayoutEffect(() => {
    const element = article.current
    const passage = element?.querySelector(`[data-passage="${first.passage}"]`)
    if (!element || !passage) return undefined
    const mark = (): void => void CSS.highlights.set('match', new Highlight(...rangesIn(element, query)))
    const matches = rangesIn(passage, query)
    const unfolded = matches.flatMap(
      (match) => match.startContainer.parentElement?.closest('details:not([open])') ?? [],
    )
    for (const commands of unfolded) commands.setAttribute('open', '')
    const top = (matches[0] ?? passage).getBoundingClientRect().top - element.getBoundingClientRect().top
    element.scrollBy(0, top - element.clientHeight / 3)
    mark()
    // Code gets its colours later, and more pages may come.
    const observer = new MutationObserver(mark)
    observer.observe(element, { childList: true, subtree: true })
    return () => {
      observer.disconnect()
      for (const commands of unfolded) commands.removeAttribute('open')
    }
  }, [isLoaded, first, query])

  const more = (direction: 'earlier' | 'later'): ReactNode => {
    const passage = page?.[direction]
    if (!passage) return null
    const joined = (shown: TranscriptPage | null, added: TranscriptPage): TranscriptPage | null => {
      if (shown?.[direction] !== passage) return shown
      const passages = [...shown.passages, ...added.passages].sort((a, b) => a.number - b.number)
      return { ...shown, passages, [direction]: added[direction] }
    }
    const load = async (): Promise<void> => {
      const added = await call('history.transcript', { ...first, passage, direction })
      if (!added) return setProblem(WORDS.deleted)
      // The button may go, and at the very top the browser would not keep the place.
      article.current?.focus({ preventScroll: true })
      article.current?.scrollBy(0, 1)
      setPage((shown) => joined(shown, added))
    }
    return <Button onClick={() => void load().catch(failed)}>Show {direction} messages</Button>
  }
  return (
    <article ref={article} className="transcript stack" aria-label="Transcript" tabIndex={0}>
      {problem && <p role="alert">{problem}</p>}
      {page?.summary.parentId && <p className="muted">{WORDS.subAgent}</p>}
      {more('earlier')}
      {page?.passages.map((passage) => (
        <PassageView key={passage.number} passage={passage} label={label} />
      ))}
      {more('later')}
    </article>
  )
}

const PassageView = memo(function PassageView({ passage, label }: { passage: Passage; label: string }): ReactNode {
  const groups: (Exclude<Entry, Action> | Action[])[] = []
  for (const entry of passage.entries) {
    const last = groups.at(-1)
    if (entry.kind !== 'command' && entry.kind !== 'edit') groups.push(entry)
    else if (Array.isArray(last)) last.push(entry)
    else groups.push([entry])
  }
  return (
    <div className="stack" data-passage={passage.number}>
      {groups.map((group, at) =>
        Array.isArray(group) ? (
          <details key={at}>
            <summary className="muted">{WORDS.actions(group)}</summary>
            {group.map((action, number) => (
              <pre key={number} data-searched>
                {withPictures(action.kind === 'command' ? `$ ${action.text}` : action.paths.join('\n'))}
              </pre>
            ))}
          </details>
        ) : 'text' in group ? (
          <div key={at} className={`said-by-${group.kind}`}>
            <p className="speaker muted">{group.kind === 'user' ? 'You' : label}</p>
            <div data-searched>
              <Markdown text={group.text} />
            </div>
          </div>
        ) : (
          <p key={at} className="toned selectable" data-tone="warning">
            {'error' in group ? withPictures(`The turn failed: ${group.error}`) : 'The turn was interrupted.'}
          </p>
        ),
      )}
    </div>
  )
})

function rangesIn(element: Element, query: string): Range[] {
  const ranges: Range[] = []
  for (const searched of element.querySelectorAll('[data-searched]')) {
    const walker = document.createTreeWalker(searched, NodeFilter.SHOW_TEXT)
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      for (const { start, end } of marksIn(node.textContent ?? '', query)) {
        const range = new Range()
        range.setStart(node, start)
        range.setEnd(node, end)
        if (ranges.push(range) === MOST_MARKS) return ranges
      }
    }
  }
  return ranges
}
