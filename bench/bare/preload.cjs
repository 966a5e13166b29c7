const { contextBridge, ipcRenderer } = require('electron')

contextBridge.exposeInMainWorld('pty', {
  sizes: JSON.parse(process.env.BARE_SIZES),
  send: (...message) => ipcRenderer.send(...message),
  onOutput: (listener) => void ipcRenderer.on('output', (_event, id, text) => listener(id, text)),
})
