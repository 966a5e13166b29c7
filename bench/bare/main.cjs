// The reference for the terminal's figures: node-pty wired straight to xterm, and nothing else.
const { join } = require('node:path')
const { app, BrowserWindow, ipcMain } = require('electron')
const { spawn } = require('node-pty')

app.setPath('userData', join(process.env.HOME, 'bare-profile'))

void app.whenReady().then(() => {
  const window = new BrowserWindow({
    width: 1240,
    height: 800,
    webPreferences: { preload: join(__dirname, 'preload.cjs') },
  })
  const ptys = []
  ipcMain.on('open', (_event, id, size) => {
    ptys[id] = spawn(process.env.SHELL, [], size)
    ptys[id].onData((text) => window.webContents.send('output', id, text))
  })
  ipcMain.on('input', (_event, id, text) => ptys[id].write(text))
  process.on('SIGTERM', () => app.exit())
  return window.loadFile(join(__dirname, 'index.html'))
})
