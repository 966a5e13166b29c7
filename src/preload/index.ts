import { contextBridge, ipcRenderer, webUtils } from 'electron'
import { CALL_CHANNEL, eventChannel } from '../shared/ipc/channels.ts'
import type { Bridge } from '../shared/ipc/contract.ts'

const bridge: Bridge = {
  call: (name, input) => ipcRenderer.invoke(CALL_CHANNEL, name, input),
  on(name, listener) {
    ipcRenderer.on(eventChannel(name), (_event, payload: Parameters<typeof listener>[0]) => listener(payload))
  },
  // The compat runtime has no webUtils, and official Electron has no File.path.
  pathOf: (file) => ('path' in file ? String(file.path) : webUtils.getPathForFile(file as File)),
}

contextBridge.exposeInMainWorld('tender', bridge)
