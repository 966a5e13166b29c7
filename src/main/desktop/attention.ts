import { app, type BrowserWindow, Notification } from 'electron'
import { focusPane } from '../../shared/arrangement.ts'
import { notificationFailedText } from '../../shared/words/panes.ts'
import { watchForAlerts } from '../app/alerts.ts'
import type { Services } from '../app/services.ts'
import type { Pane } from '../panes/pane.ts'
import { bringForward, send } from './window.ts'

/** Tells the desktop about agents that want the user while their pane is out of view. */
export function announceAttention(window: BrowserWindow, services: Services): void {
  const { workbench } = services
  // One that nothing refers to is collected, and its click with it.
  const shown = new Map<Pane, Notification>()
  let badge = 0
  let hasFailed = false

  window.on('focus', () => workbench.setWindowFocused(true)).on('blur', () => workbench.setWindowFocused(false))
  workbench.setWindowFocused(window.isFocused())

  watchForAlerts(services, ({ pane, title, body }) => {
    if (window.isDestroyed()) return
    const notification = notificationOf(title, body)
    notification.on('click', () => {
      workbench.arrange((before) => focusPane(before, pane.id))
      send(window, 'notification-clicked', pane.id)
      bringForward(window)
    })
    // macOS refuses those of an app that is not signed, or that the user has not allowed.
    notification.on('failed', (_event, cause) => {
      app.dock?.bounce()
      if (!hasFailed) services.messages.warn(notificationFailedText(cause))
      hasFailed = true
    })
    shown.get(pane)?.close()
    shown.set(pane, notification)
    notification.show()
  })

  workbench.on('change', () => {
    const unseen = workbench.panes.filter((pane) => pane.unseen)
    for (const [pane, notification] of shown) {
      if (unseen.includes(pane)) continue
      notification.close()
      shown.delete(pane)
    }
    if (unseen.length === badge) return
    // Windows has no badge without an icon of one's own. Its taskbar button flashes instead.
    if (process.platform === 'win32') window.flashFrame(unseen.length > badge)
    app.setBadgeCount((badge = unseen.length))
  })
}

/** A notification whose body stays text. Linux notification daemons read a body as markup. */
export function notificationOf(title: string, body: string): Notification {
  const text = process.platform === 'linux' ? body.replaceAll('&', '&amp;').replaceAll('<', '&lt;') : body
  return new Notification({ title, body: text })
}
