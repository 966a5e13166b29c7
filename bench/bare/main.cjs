// The reference for the terminal's figures: node-pty wired straight to xterm, and nothing else.
const { join } = require('node:path')
const { app, BrowserWindow, ipcMain, Menu } = require('electron')
const { spawn } = require('node-pty')

// The switches and the window's preferences are Tender's, from src/main/desktop/.
app.commandLine.appendSwitch('disable-gpu-process-crash-limit')
Menu.setApplicationMenu(null)
app.setPath('userData', join(process.env.HOME, 'bare-profile'))

void app.whenReady().then(() => {
  const window = new BrowserWindow({
    width: 1240,
    height: 800,
    webPreferences: {
      preload: join(__dirname, 'preload.cjs'),
      sandbox: true,
      spellcheck: false,
      backgroundThrottling: false,
    },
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
