import { UnfoldVertical } from 'lucide-react'
import {
  type CSSProperties,
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
  useEffect,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from 'react'
import { flushSync } from 'react-dom'
import type { Hunk } from '../../shared/changes.ts'
import { commentedLinesOf, diffLinesOf, type Span } from '../../shared/diff-rows.ts'
import { linesOf, type ReviewComment } from '../../shared/review.ts'
import { counted } from '../../shared/words/figures.ts'
import { call, showError } from '../bridge.ts'
import { CommentCard } from './CommentCard.tsx'
import { type Item, layOut, lineIn } from './diff-layout.ts'
import { DiffCell, nameOf, SHOWN_CHARACTERS } from './DiffCell.tsx'
import { plainKeyOf, reviewAction, useDiffStyle, useReviewActions } from './review-commands.ts'
import { useDiffFocus } from './use-diff-focus.ts'
import { useDiffScroll } from './use-diff-scroll.ts'
import { useLineSelection } from './use-line-selection.ts'
import './diff.css'
import { useSyntax } from './use-syntax.ts'

/** How many rows each key moves. */
const STEPS: Record<string, number | undefined> = {
  ArrowDown: 1,
  J: 1,
  ArrowUp: -1,
  K: -1,
  PageDown: 20,
  PageUp: -20,
  End: Infinity,
  Home: -Infinity,
}

interface Props {
  workspaceId: string
  path: string
  /** Its path at the base. */
  origin: string
  before: string
  after: string
  hunks: Hunk[]
  comments: ReviewComment[]
  /** The comment to scroll to. Each new object is a new request. */
  wanted: { commentId: string } | null
}

/** One file's diff with its comments. Lines are selected with the mouse or the keys. */
export function DiffView({ workspaceId, path, origin, before, after, hunks, comments, wanted }: Props): ReactNode {
  const { isWrapped, isSideBySide: wantsSides } = useDiffStyle()
  const isSideBySide = wantsSides && before !== '' && after !== ''
  const scroller = useRef<HTMLDivElement>(null)
  /** Set while the mouse selects. A drag from a plus ends in a comment. */
  const drag = useRef<{ comments: boolean } | null>(null)
  const [unfolded, setUnfolded] = useState<Span[]>([])
  /** Shown before the main process knows of it, so that the very next key goes into its field. */
  const [begun, setBegun] = useState<ReviewComment | null>(null)
  const old = useMemo(() => linesOf(before), [before])
  const now = useMemo(() => linesOf(after), [after])
  const lines = useMemo(() => diffLinesOf(old, now, hunks), [old, now, hunks])
  const layout = useMemo(() => {
    const all = begun && !comments.some(({ id }) => id === begun.id) ? [...comments, begun] : comments
    return layOut(lines, all, unfolded, isSideBySide)
  }, [lines, comments, begun, unfolded, isSideBySide])
  const { items, itemOf, isCommented } = layout
  const syntax = { before: useSyntax(origin, old), after: useSyntax(path, now) }
  const selection = useLineSelection(lines, isSideBySide)
  const { head, anchor, column, select } = selection
  const headItem = itemOf[head] ?? 0
  // A comment that has the focus, or that Tab should reach next, must stay on the page.
  const pinned = items.flatMap((item, at) => (item.kind === 'comment' ? at : []))
  const list = useDiffScroll(scroller, lines, layout, pinned)
  const longest = useMemo(
    () => lines.reduce((most, { text }) => Math.max(most, text.replaceAll('\t', '    ').length), 0),
    [lines],
  )

  useDiffFocus(scroller, {
    selectAll: () => select(lines.length - 1, 0, 1),
    selectedText() {
      const selected = selection.lines()
      const present = selected.filter(({ kind }) => kind !== 'removed')
      return (present.length > 0 && !(isSideBySide && column === 0) ? present : selected)
        .map(({ text }) => `${text}\n`)
        .join('')
    },
  })
  const scrolledTo = useRef(new WeakSet<object>())
  useLayoutEffect(() => {
    const scrollOnce = (request: object, commentId: string, align: 'auto' | 'center'): void => {
      const at = items.findIndex(({ key }) => key === commentId)
      if (at < 0 || scrolledTo.current.has(request)) return
      scrolledTo.current.add(request)
      list.scrollToIndex(at, { align })
    }
    if (wanted) scrollOnce(wanted, wanted.commentId, 'center')
    if (begun) scrollOnce(begun, begun.id, 'auto')
  }, [begun, wanted, items, list])

  const goTo = (line: number, isExtending: boolean, align: 'auto' | 'center' = 'auto'): void => {
    select(line, isExtending ? anchor : line)
    list.scrollToIndex(itemOf[line] ?? 0, { align })
  }
  const unfold = ([first, last]: Span): void =>
    setUnfolded([...unfolded, [lines[first]?.before ?? 0, lines[last]?.before ?? 0]])
  const comment = (): void => {
    const item = items[headItem]
    if (item?.kind === 'fold' && head === anchor) return unfold(item.span)
    const commented = { path, origin, ...commentedLinesOf(selection.lines(), { before: old, after: now }) }
    const id = crypto.randomUUID()
    setBegun({ ...commented, id, text: '', draft: '', isOutdated: false })
    call('review.add', { workspaceId, commentId: id, lines: commented }).catch(
      (error) => (setBegun(null), showError(error)),
    )
  }
  /** Past the file's last hunk comes the next file. */
  const stepHunk = (step: 1 | -1): void => {
    const starts = lines.flatMap(({ kind }, at) =>
      kind !== 'same' && (lines[at - 1]?.kind ?? 'same') === 'same' ? at : [],
    )
    const next = step > 0 ? starts.find((at) => at > head) : starts.findLast((at) => at < head)
    if (next === undefined) return reviewAction(workspaceId, step > 0 ? 'next-file' : 'previous-file')?.()
    goTo(next, false, 'center')
    scroller.current?.focus()
  }
  useReviewActions(workspaceId, { comment, 'next-hunk': () => stepHunk(1), 'previous-hunk': () => stepHunk(-1) })
  useEffect(() => {
    const release = (): void => {
      if (drag.current?.comments) comment()
      drag.current = null
    }
    window.addEventListener('mouseup', release)
    return () => window.removeEventListener('mouseup', release)
  })

  const onKeyDown = (event: KeyboardEvent): void => {
    const key = event.target === event.currentTarget && plainKeyOf(event.nativeEvent)?.replace('Shift+', '')
    const step = STEPS[key || '']
    const side = isSideBySide ? { ArrowLeft: 0, ArrowRight: 1 }[key || ''] : undefined
    const own = items[headItem + 1]
    if (step) {
      let at = Math.max(0, Math.min(items.length - 1, headItem + step))
      while (items[at]?.kind === 'comment') at += step === 1 ? 1 : -1
      goTo(lineIn(items[at], column) ?? head, event.shiftKey)
    } else if (side !== undefined) {
      const line = lineIn(items[headItem], side) ?? head
      select(line, line, side)
    } else if (key === 'Enter' && !event.shiftKey) comment()
    else if (key === 'Escape') select(head)
    else if (key === 'Tab' && !event.shiftKey && own?.kind === 'comment')
      event.currentTarget.querySelector<HTMLElement>(`[data-comment-id="${own.key}"] :is(textarea, button)`)?.focus()
    else return
    event.preventDefault()
  }
  const press = (event: MouseEvent, at: number, side: number): void => {
    if (event.button !== 0 || !(event.target instanceof Element)) return
    const isPlus = event.target.closest('.add-comment') !== null
    if (event.shiftKey || !event.target.closest('.line-text')) {
      event.preventDefault()
      getSelection()?.removeAllRanges()
      scroller.current?.focus()
    }
    if (event.shiftKey) select(at, anchor)
    else if (!isPlus || !selection.has(at)) select(at, at, side)
    drag.current = { comments: isPlus }
  }
  /** Within one line the browser selects text. Beyond it whole lines are selected, since only some are drawn. */
  const dragOver = (item: Item): void => {
    const at = lineIn(item, column)
    if (!drag.current || at === null || (at === head && at === anchor)) return
    getSelection()?.removeAllRanges()
    // React would draw this later, and a quick release would then comment on the lines from before.
    if (at !== head) flushSync(() => select(at, anchor))
  }

  const cell = (at: number | null, side: number): ReactNode => {
    const line = lines[at ?? -1]
    if (at === null || !line) return <div key={side} className="diff-line" data-kind="none" />
    return (
      <DiffCell
        key={side}
        line={line}
        partner={lines[line.partner ?? -1]?.text}
        syntax={syntax[line.kind === 'removed' ? 'before' : 'after']}
        side={isSideBySide ? side : null}
        isSelected={(!isSideBySide || side === column) && selection.has(at)}
        isCommented={isCommented[at] === 1}
        onMouseDown={(event) => press(event, at, isSideBySide ? side : 1)}
      />
    )
  }
  const content = (item: Item, at: number): ReactNode => {
    if (item.kind === 'lines') return item.cells.map(cell)
    if (item.kind === 'fold')
      return (
        <button
          type="button"
          className="diff-fold muted"
          tabIndex={-1}
          data-selected={at === headItem || undefined}
          onClick={() => (unfold(item.span), scroller.current?.focus())}
        >
          <span className="row">
            <UnfoldVertical size={12} />
            {counted(item.span[1] - item.span[0] + 1, 'unchanged line')}
          </span>
        </button>
      )
    const leave = (): void => (setBegun(null), select(item.line), scroller.current?.focus())
    return (
      <CommentCard workspaceId={workspaceId} comment={item.comment} isNew={item.key === begun?.id} onLeave={leave} />
    )
  }
  const sizes = {
    '--digits': String(Math.max(old.length, now.length)).length,
    '--columns': Math.min(longest, SHOWN_CHARACTERS),
  }
  const atHead = lines[head]
  return (
    <div
      ref={scroller}
      className="diff-scroller"
      role="group"
      aria-label={`Diff of ${path}`}
      tabIndex={0}
      data-wrapped={isWrapped || isSideBySide}
      data-side-by-side={isSideBySide}
      style={sizes as CSSProperties}
      onKeyDown={onKeyDown}
    >
      <span className="for-readers" aria-live="polite">
        {atHead && <span role="img" aria-label={`${nameOf(atHead)}: ${atHead.text.slice(0, 200)}`} key={atHead.key} />}
      </span>
      <div className="diff-rows" style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ index, start }) => {
          const item = items[index]
          return (
            item && (
              <div
                key={item.key}
                ref={list.measureElement}
                className="diff-row"
                data-index={index}
                style={{ top: start }}
                onMouseEnter={() => dragOver(item)}
              >
                {content(item, index)}
              </div>
            )
          )
        })}
      </div>
    </div>
  )
}
