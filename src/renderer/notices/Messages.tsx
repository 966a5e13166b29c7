import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { act, showError } from '../bridge.ts'
import { QuitWaitNotice } from '../processes/QuitWaitNotice.tsx'
import { useApp, usePage } from '../store.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { undoRemoval } from '../workspaces/RemovedWorktreesDialog.tsx'
import { InterruptedNotice } from './InterruptedNotice.tsx'

/** What belongs to no pane: messages, which stay until dismissed, and the passing toast. */
export function Messages(): ReactNode {
  const messages = useApp((state) => state.messages)
  const toast = usePage((page) => page.toast)
  return (
    <div className="messages" role="status">
      <QuitWaitNotice />
      <InterruptedNotice />
      {messages.map(({ id, tone, text, path, undo, offer }) => (
        <div key={id} className="message row" data-tone={tone}>
          <span className="dot" />
          <p className="grow selectable">{text}</p>
          {undo && (
            <Button data-once onClick={() => void undoRemoval(undo).catch(showError)}>
              Undo
            </Button>
          )}
          {offer && <Button onClick={() => act('app.accept-message', { messageId: id })}>{offer}</Button>}
          {path && <Button onClick={() => act('app.reveal', { path })}>Show in folder</Button>}
          <IconButton icon={X} label="Dismiss" onClick={() => act('app.dismiss-message', { messageId: id })} />
        </div>
      ))}
      {toast && (
        <div className="toast row" data-tone={toast.tone}>
          <span className="dot" />
          <p className="selectable">{toast.text}</p>
        </div>
      )}
    </div>
  )
}
