import type { App } from './app.ts'

interface Shown {
  title: string
  body: string
}

/** Catches the app's notifications, for which Xvfb has no daemon, and gives the window the focus, for which it has no manager. */
export async function recordNotifications({ electron }: App): Promise<() => Promise<Shown[]>> {
  await electron.evaluate(({ BrowserWindow, Notification }) => {
    const shown: Shown[] = []
    Object.assign(globalThis, { shown })
    Notification.prototype.show = function () {
      shown.push({ title: this.title, body: this.body })
    }
    BrowserWindow.getAllWindows()[0]?.emit('focus')
  })
  return () => electron.evaluate(() => (globalThis as unknown as { shown: Shown[] }).shown)
}
