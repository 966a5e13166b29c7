import type { ReactNode } from 'react'
import { QuitWaitNotice } from '../processes/QuitWaitNotice.tsx'
import { useApp, usePage } from '../store.ts'
import { InterruptedNotice } from './InterruptedNotice.tsx'
import { MessageRow } from './MessageRow.tsx'

/** What belongs to no pane: banners, and the passing toast. */
export function Messages(): ReactNode {
  const messages = useApp((state) => state.messages)
  const toast = usePage((page) => page.toast)
  return (
    <div className="messages" role="status">
      <QuitWaitNotice />
      <InterruptedNotice />
      {messages.map((message) => (
        <MessageRow key={message.id} message={message} />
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
