import { type BrowserWindow, ipcMain, type IpcMainInvokeEvent } from 'electron'
import { messageOf } from '../../shared/errors.ts'
import { CALL_CHANNEL } from '../../shared/calls/channels.ts'
import { type CallName, CALLS, type Handlers, type Reply } from '../../shared/calls/contract.ts'

/** The one place where a call from the window arrives, and where its sender and its input are checked. */
export function serveCalls(window: BrowserWindow, handlers: Handlers): void {
  ipcMain.handle(CALL_CHANNEL, async (event, name: unknown, input: unknown): Promise<Reply<unknown>> => {
    if (!isFromPage(event, window)) return { error: "Refused: the call did not come from Tender's window." }
    if (!isCallName(name)) return { error: 'Refused: there is no such call.' }
    const parsed = CALLS[name].safeParse(input)
    if (!parsed.success) return { error: `Refused: ${parsed.error.issues[0]?.message}` }
    try {
      return { value: await Reflect.apply(handlers[name], null, [parsed.data]) }
    } catch (error) {
      return { error: messageOf(error) }
    }
  })
}

/** The window cannot navigate, so its top frame holds Tender's page. A debugger could still send it elsewhere. */
function isFromPage({ sender, senderFrame }: IpcMainInvokeEvent, window: BrowserWindow): boolean {
  if (window.isDestroyed() || sender !== window.webContents || senderFrame !== sender.mainFrame) return false
  return senderFrame.url.startsWith('file:') && senderFrame.url.endsWith('/out/renderer/index.html')
}

function isCallName(name: unknown): name is CallName {
  return typeof name === 'string' && Object.hasOwn(CALLS, name)
}
