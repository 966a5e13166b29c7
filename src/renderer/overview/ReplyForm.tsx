import type { KeyboardEvent, ReactNode, RefObject } from 'react'
import type { PaneView } from '../../shared/panes.ts'
import { PROMPT_OUTCOMES, promptWaitText } from '../../shared/words/prompts.ts'
import { Button } from '../ui/Button.tsx'
import { editReply, sendReply, useReply } from './replies.ts'

type Props = { pane: PaneView; fieldRef: RefObject<HTMLTextAreaElement | null> }

export function ReplyForm({ pane: { id, title, agent, since }, fieldRef }: Props): ReactNode {
  const reply = useReply(id)
  const isSending = reply.stage === 'sending'
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return
    event.preventDefault()
    void sendReply(id)
  }
  // Once the agent has asked or answered, that says more.
  const isLatest = reply.stage === 'sent' && (since === null || (since <= reply.at && agent.state === 'working'))
  const outcome = isLatest && reply.outcome !== 'cancelled' && reply.outcome
  return (
    <form
      className="overview-reply"
      onSubmit={(event) => {
        event.preventDefault()
        void sendReply(id)
      }}
    >
      {reply.stage === 'failed' && (
        <p role="alert" className="toned selectable" data-tone="error">
          {reply.problem}
        </p>
      )}
      <p role="status" className="muted">
        {isSending ? promptWaitText(null, title) : outcome && PROMPT_OUTCOMES[outcome]}
      </p>
      <div className="row">
        <textarea
          ref={fieldRef}
          aria-label="Reply"
          data-testid="overview-reply"
          placeholder={`Reply to ${title}`}
          value={reply.text}
          readOnly={isSending}
          onChange={({ target }) => editReply(id, target.value)}
          onKeyDown={onKeyDown}
          onFocus={({ target }) =>
            target.selectionEnd === 0 && target.setSelectionRange(reply.text.length, reply.text.length)
          }
        />
        <Button type="submit" variant="primary" aria-busy={isSending}>
          Send
        </Button>
      </div>
    </form>
  )
}
