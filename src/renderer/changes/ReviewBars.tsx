import { ChevronDown, ChevronUp, Columns2, Copy, type LucideIcon, WrapText } from 'lucide-react'
import { type ReactNode, useRef } from 'react'
import type { CommandId } from '../../shared/commands.ts'
import type { PromptOutcome, Recipient } from '../../shared/prompts.ts'
import { isFinished, type ReviewComment } from '../../shared/review.ts'
import { counted } from '../../shared/words/figures.ts'
import { act, call, showError } from '../bridge.ts'
import { commandHint } from '../commands/CommandIcon.tsx'
import { PromptProgress, SendToAgent } from '../panes/SendToAgent.tsx'
import { showToast, useApp } from '../store.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { FilePath, type ListedFile } from './FileList.tsx'
import { reviewAction, toggleDiffStyle, useDiffStyle, useReviewActions } from './review-commands.ts'

/** Above a diff: its file, and how it is shown. */
export function FileBar({
  workspaceId,
  file,
  isViewed,
}: {
  workspaceId: string
  file: ListedFile
  isViewed: boolean
}): ReactNode {
  const { isWrapped, isSideBySide } = useDiffStyle()
  useReviewActions(workspaceId, {
    'wrap-lines': () => toggleDiffStyle('isWrapped'),
    'side-by-side': () => toggleDiffStyle('isSideBySide'),
  })
  const button = (id: CommandId, icon: LucideIcon, more = {}): ReactNode => (
    <IconButton
      icon={icon}
      label={commandHint(id)}
      data-testid={id}
      onClick={() => reviewAction(workspaceId, id)?.()}
      {...more}
    />
  )
  return (
    <div className="view-bar file-bar row">
      <FilePath file={file} />
      {button('previous-hunk', ChevronUp)}
      {button('next-hunk', ChevronDown)}
      {button('wrap-lines', WrapText, { 'aria-pressed': isWrapped || isSideBySide, disabled: isSideBySide })}
      {button('side-by-side', Columns2, { 'aria-pressed': isSideBySide })}
      <label className="row" title={commandHint('mark-viewed')}>
        <input
          type="checkbox"
          data-testid="viewed"
          checked={isViewed}
          disabled={file.status === 'commented'}
          onChange={() => act('review.mark', { workspaceId, file: file.path, isViewed: !isViewed })}
        />
        Viewed
      </label>
    </div>
  )
}

interface SendProps {
  workspaceId: string
  comments: ReviewComment[]
  hasFiles: boolean
  onShow(comment: ReviewComment): void
}

/** Below the diff: the button that sends the comments, and what any prompt to this workspace's agents waits for. */
export function SendBar({ workspaceId, comments, hasFiles, onShow }: SendProps): ReactNode {
  const prompts = useApp((state) => state.prompts).filter((prompt) => prompt.workspaceId === workspaceId)
  const sendButton = useRef<HTMLButtonElement>(null)
  const finished = comments.filter(isFinished).length
  const drafts = comments.filter((comment) => !isFinished(comment))
  const isSending = prompts.some(({ subject }) => subject === 'review')
  useReviewActions(workspaceId, finished > 0 ? { 'send-comments': () => sendButton.current?.click() } : {})
  const send = (to: Recipient): Promise<PromptOutcome> => {
    // The button is about to go, and would take the keys with it.
    sendButton.current?.closest<HTMLElement>('.pane-view')?.focus()
    return call('review.send', { workspaceId, to })
  }
  const copy = async (): Promise<void> => {
    await call('app.copy', { text: await call('review.prompt', { workspaceId }) })
    showToast('The comments are on the clipboard, as one prompt.')
  }
  if (!hasFiles && prompts.length === 0) return null
  return (
    <div className="view-bar send-bar row wrap">
      {prompts.map((prompt) => prompt.subject !== 'review' && <PromptProgress key={prompt.subject} prompt={prompt} />)}
      {finished > 0 || isSending ? (
        <SendToAgent
          ref={sendButton}
          workspaceId={workspaceId}
          subject="review"
          label={`Send ${counted(finished, 'comment')}`}
          send={send}
        />
      ) : (
        <span className="grow truncate muted">
          Press + beside a line to comment. Keys: C comment, N next hunk, ] next file, V viewed.
        </span>
      )}
      {drafts[0] && (
        <Button
          variant="quiet"
          title="A comment is sent once you have saved it."
          onClick={() => drafts[0] && onShow(drafts[0])}
        >
          {drafts.length} not saved
        </Button>
      )}
      {finished > 0 && (
        <IconButton icon={Copy} label="Copy the comments as a prompt" onClick={() => void copy().catch(showError)} />
      )}
    </div>
  )
}
