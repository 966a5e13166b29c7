import { setMaxListeners } from 'node:events'
import { type BrowserWindow, ipcMain, type IpcMainEvent, type IpcMainInvokeEvent } from 'electron'
import { CALL_CHANNEL, QA_CHANNEL } from '../../shared/calls/channels.ts'
import type { Reply } from '../../shared/calls/contract.ts'
import { messageOf } from '../../shared/errors.ts'
import type { CallTable } from '../app/call-table.ts'
import type { Connection } from '../app/calls.ts'
import type { Workbench } from '../workspaces/layout/workbench.ts'
import { PAGE_URL } from './page.ts'
import { send } from './window.ts'

/** Brings the page's calls to the table that is given to the returned function. Each load of the page is a connection. */
export function serveWindow(window: BrowserWindow): (table: CallTable) => void {
  let provide: (table: CallTable) => void = () => {}
  const provided = new Promise<CallTable>((resolve) => (provide = resolve))
  let current: { connection: Connection; closing: AbortController } | null = null
  const connect = (): NonNullable<typeof current> => {
    const closing = new AbortController()
    setMaxListeners(0, closing.signal)
    const emit: Connection['emit'] = (name, payload) => send(window, name, payload)
    return { closing, connection: { caller: 'window', closed: closing.signal, emit } }
  }
  const disconnect = (): void => {
    current?.closing.abort()
    current = null
  }
  window.webContents.on('did-navigate', disconnect).on('render-process-gone', disconnect)

  ipcMain.handle(CALL_CHANNEL, async (event, name: unknown, input: unknown): Promise<Reply<unknown>> => {
    if (!isFromPage(event, window)) return { error: "Refused: the call did not come from Tender's window." }
    const { connection } = (current ??= connect())
    const table = await provided
    try {
      return { value: await table(name, input, { connection, signal: connection.closed }) }
    } catch (error) {
      return { error: messageOf(error) }
    }
  })
  return provide
}

/** Answers `tenderQa.paneText` for a pane that the page is not following. The page waits, so it always gets an answer. */
export function serveQa(window: BrowserWindow, workbench: Workbench): void {
  ipcMain.on(QA_CHANNEL, (event, paneId: unknown, lastRows: unknown) => {
    const pane = process.env.TENDER_QA === '1' && isFromPage(event, window) ? workbench.pane(String(paneId)) : undefined
    const text = pane?.screen.lastRows(typeof lastRows === 'number' ? lastRows : undefined) ?? Promise.resolve(null)
    void text.catch(() => null).then((value) => (event.returnValue = value))
  })
}

/** Whether a message comes from Tender's page. The window cannot navigate, but a debugger could send it elsewhere. */
function isFromPage({ sender, senderFrame }: IpcMainEvent | IpcMainInvokeEvent, window: BrowserWindow): boolean {
  if (window.isDestroyed() || sender !== window.webContents || senderFrame !== sender.mainFrame) return false
  return senderFrame.url === PAGE_URL
}
