import { Pencil, Trash2 } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useLayoutEffect, useRef, useState } from 'react'
import { COMMENT_CHARACTERS, type ReviewComment } from '../../shared/review.ts'
import { count } from '../../shared/words/figures.ts'
import { linesText, REVIEW_WORDS, withPictures } from '../../shared/words/review.ts'
import { act } from '../bridge.ts'
import { useApp } from '../store.ts'
import { Button, IconButton } from '../ui/Button.tsx'

interface Props {
  workspaceId: string
  comment: ReviewComment
  /** It has just been begun, and takes the keys. */
  isNew?: boolean
  /** Its lines are not on the screen. */
  isApart?: boolean
  /** The user is done with it for now. */
  onLeave?(): void
}

/** A comment, or the field in which it is written. Each key is stored, so that a restart loses none. */
export function CommentCard({ workspaceId, comment, isNew = false, isApart = false, onLeave }: Props): ReactNode {
  const { id: commentId, text, quote, isOutdated } = comment
  const [draft, setDraft] = useState(comment.draft)
  const field = useRef<HTMLTextAreaElement>(null)
  const wantsFocus = useRef(isNew)
  const isMac = useApp(({ platform }) => platform === 'darwin')
  const isTooLong = (draft?.length ?? 0) > COMMENT_CHARACTERS
  useLayoutEffect(() => {
    if (!wantsFocus.current || !field.current) return
    wantsFocus.current = false
    field.current.focus({ preventScroll: true })
    field.current.selectionStart = field.current.value.length
  })
  const type = (typed: string): void => {
    setDraft(typed)
    act('review.edit', { workspaceId, commentId, draft: typed.slice(0, COMMENT_CHARACTERS) })
  }
  const finish = (saved?: string): void => {
    if (saved && isTooLong) return
    setDraft(null)
    act('review.edit', { workspaceId, commentId, text: saved?.trim(), draft: null })
    onLeave?.()
  }
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.nativeEvent.isComposing || draft === null) return
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) finish(draft)
    // Escape throws no words away.
    else if (event.key === 'Escape' && (draft.trim() === '' || draft === text)) finish()
    else if (event.key === 'Escape') onLeave?.()
  }
  const lines = linesText(comment)
  return (
    <div
      className="comment"
      role="group"
      aria-label={`Comment on ${lines}`}
      data-testid="comment"
      data-comment-id={commentId}
      data-outdated={isOutdated}
    >
      <div className="comment-title row muted">
        <span className="grow truncate">On {lines}</span>
        {draft === null && (
          <>
            <IconButton icon={Pencil} label="Edit comment" onClick={() => ((wantsFocus.current = true), type(text))} />
            <IconButton icon={Trash2} label="Delete comment" onClick={() => finish('')} />
          </>
        )}
      </div>
      {isOutdated && (
        <p className="toned" data-tone="warning">
          {REVIEW_WORDS.outdated}
        </p>
      )}
      {(isOutdated || isApart) && <pre className="comment-quote">{withPictures(quote.join('\n'))}</pre>}
      {draft === null ? (
        <p className="comment-text selectable">{text}</p>
      ) : (
        <>
          <textarea
            ref={field}
            aria-label={`Your comment on ${lines}`}
            data-testid="comment-field"
            placeholder="What should the agent change?"
            value={draft}
            onChange={(event) => type(event.target.value)}
            onKeyDown={onKeyDown}
          />
          <div className="row wrap">
            <Button
              variant="primary"
              data-testid="save-comment"
              disabled={draft.trim() === '' || isTooLong}
              onClick={() => finish(draft)}
            >
              Save
            </Button>
            <Button onClick={() => finish()}>Cancel</Button>
            {isTooLong ? (
              <span role="alert" className="toned" data-tone="error">
                A comment can have {count(COMMENT_CHARACTERS)} characters.
              </span>
            ) : (
              <kbd>{isMac ? '⌘↩' : 'Ctrl+Enter'} saves</kbd>
            )}
          </div>
        </>
      )}
    </div>
  )
}
