import { Bell, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { act } from '../bridge.ts'
import { commandHint } from '../commands/CommandIcon.tsx'
import { closeDialog, openDialog, useApp } from '../store.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { MessageRow } from './MessageRow.tsx'

/** For the status bar. */
export function PastMessagesButton(): ReactNode {
  const past = useApp((state) => state.pastMessages)
  if (past.length === 0) return null
  const hasWarning = past.some(({ tone }) => tone === 'warning')
  return (
    <button
      type="button"
      className="row"
      title={commandHint('messages')}
      onClick={() => openDialog({ kind: 'messages' })}
    >
      {hasWarning ? <TriangleAlert size={13} className="toned" data-tone="warning" /> : <Bell size={13} />}
      {past.length} {past.length === 1 ? 'message' : 'messages'}
    </button>
  )
}

export function PastMessagesDialog(): ReactNode {
  const past = useApp((state) => state.pastMessages)
  const dismissAll = (): void => {
    for (const { id } of past) act('app.dismiss-message', { messageId: id })
    closeDialog()
  }
  return (
    <Dialog title="Earlier messages" wide>
      {past.length === 0 && (
        <p className="muted">A banner moves here once you have had time to read it. There are none.</p>
      )}
      <div className="past-messages">
        {past.toReversed().map((message) => (
          <MessageRow key={message.id} message={message} isPast />
        ))}
      </div>
      <div className="dialog-actions row">
        {past.length > 0 && <Button onClick={dismissAll}>Dismiss all</Button>}
        <Button variant="primary" data-autofocus onClick={closeDialog}>
          Done
        </Button>
      </div>
    </Dialog>
  )
}
