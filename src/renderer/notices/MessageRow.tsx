import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Message } from '../../shared/app-state.ts'
import { act, showError } from '../bridge.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { undoRemoval } from '../workspaces/RemovedWorktreesDialog.tsx'
import { useSeen } from './use-seen.ts'

const WHEN = new Intl.DateTimeFormat(undefined, { weekday: 'short', hour: 'numeric', minute: '2-digit' })

/** A message with its buttons: as a banner, or if it `isPast`, in the list of earlier ones. */
export function MessageRow({ message, isPast = false }: { message: Message; isPast?: boolean }): ReactNode {
  const { id: messageId, at, tone, text, path, undo, offer, isLasting, isOver } = message
  const ref = useSeen(isPast || isLasting ? null : messageId, tone === 'warning', () =>
    act('app.saw-message', { messageId }),
  )
  return (
    <div ref={ref} className="message row" data-tone={tone}>
      <span className="dot" />
      <p className="grow selectable">
        {isPast && <span className="message-time muted">{`${WHEN.format(at)}${isOver ? ' · No longer so' : ''}`}</span>}
        {text}
      </p>
      {undo && (
        <Button data-once onClick={() => void undoRemoval(undo).catch(showError)}>
          Undo
        </Button>
      )}
      {offer && <Button onClick={() => act('app.accept-message', { messageId })}>{offer}</Button>}
      {path && <Button onClick={() => act('app.reveal', { path })}>Show in folder</Button>}
      <IconButton icon={X} label="Dismiss" onClick={() => act('app.dismiss-message', { messageId })} />
    </div>
  )
}
