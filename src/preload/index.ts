import { contextBridge, ipcRenderer, webUtils } from 'electron'
import { CALL_CHANNEL, eventChannel, QA_CHANNEL } from '../shared/calls/channels.ts'
import type { Bridge } from '../shared/calls/contract.ts'

const bridge: Bridge = {
  call: (name, input) => ipcRenderer.invoke(CALL_CHANNEL, name, input),
  on(name, listener) {
    ipcRenderer.on(eventChannel(name), (_event, payload: Parameters<typeof listener>[0]) => listener(payload))
  },
  pathOf: (file) => webUtils.getPathForFile(file as File),
  textForQa: (paneId, lastRows) => ipcRenderer.sendSync(QA_CHANNEL, paneId, lastRows) as string | null,
}

contextBridge.exposeInMainWorld('tender', bridge)
