import { presentableDiff } from '@codemirror/merge'
import { Plus } from 'lucide-react'
import { memo, type MouseEvent, type ReactNode } from 'react'
import type { DiffLine } from '../../shared/diff-rows.ts'
import { count } from '../../shared/words/figures.ts'
import { withPictures } from '../../shared/words/review.ts'
import type { Mark, Syntax } from './use-syntax.ts'

/** The browser takes seconds to lay out a minified file's one line. */
export const SHOWN_CHARACTERS = 10_000

/** Words are compared only in lines that are this short, and marked only if they are less than this share. */
const REFINED = { characters: 1000, share: 0.6 }

interface TextProps {
  line: DiffLine
  partner?: string
  syntax: Syntax | null
}

interface Props extends TextProps {
  /** Side by side, 0 is the base and 1 the file as it is now. */
  side: number | null
  isSelected: boolean
  isCommented: boolean
  onMouseDown(event: MouseEvent): void
}

/** A line of a diff, with its numbers and the plus that begins a comment. */
export function DiffCell({ side, isSelected, isCommented, onMouseDown, ...text }: Props): ReactNode {
  const { kind, before, after } = text.line
  return (
    <div
      className="diff-line"
      data-testid="diff-line"
      data-kind={kind}
      data-selected={isSelected || undefined}
      data-commented={(isCommented && (side !== 0 || kind === 'removed')) || undefined}
      onMouseDown={onMouseDown}
    >
      <span className="line-gutter">
        {side !== 1 && <span data-number={kind === 'added' ? '' : before + 1} />}
        {side !== 0 && <span data-number={kind === 'removed' ? '' : after + 1} />}
        <button
          type="button"
          className="add-comment"
          data-testid="add-comment"
          data-once
          tabIndex={-1}
          aria-label={`Comment on ${nameOf(text.line)}`}
        >
          <Plus size={12} />
        </button>
      </span>
      <span className="line-text">
        <LineText {...text} />
      </span>
    </div>
  )
}

export function nameOf({ kind, before, after }: DiffLine): string {
  return `${kind === 'same' ? '' : `${kind} `}line ${(kind === 'removed' ? before : after) + 1}`
}

/** A line of code, in its language's colours, with the words marked in which it differs from `partner`. */
const LineText = memo(function LineText(props: TextProps): ReactNode {
  const { line, partner, syntax } = props
  const { text, kind } = line
  if (text.length > SHOWN_CHARACTERS)
    return `${withPictures(text.slice(0, SHOWN_CHARACTERS))} … and ${count(text.length - SHOWN_CHARACTERS)} more characters`
  const marks = [...(syntax?.(kind === 'removed' ? line.before : line.after) ?? []), ...changedWords(line, partner)]
  const cuts = [...new Set([0, text.length, ...marks.flatMap(({ from, to }) => [from, to])])].sort((a, b) => a - b)
  return cuts.slice(0, -1).map((from, at) => {
    const classes = marks.filter((mark) => mark.from <= from && from < mark.to).map(({ className }) => className)
    const part = withPictures(text.slice(from, cuts[at + 1]))
    return classes.length === 0 ? (
      part
    ) : (
      <span key={from} className={classes.join(' ')}>
        {part}
      </span>
    )
  })
})

function changedWords({ text, kind }: DiffLine, partner: string | undefined): Mark[] {
  if (partner === undefined || Math.max(text.length, partner.length) > REFINED.characters) return []
  const changes = kind === 'added' ? presentableDiff(partner, text) : presentableDiff(text, partner)
  const changed = changes.reduce((sum, { fromA, toA, fromB, toB }) => sum + toA - fromA + toB - fromB, 0)
  if (changed > REFINED.share * (text.length + partner.length)) return []
  return changes.map(({ fromA, toA, fromB, toB }) => ({
    ...(kind === 'added' ? { from: fromB, to: toB } : { from: fromA, to: toA }),
    className: 'changed-words',
  }))
}
