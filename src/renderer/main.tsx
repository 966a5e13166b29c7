import './ui/base.css'
import { createRoot } from 'react-dom/client'
import { App } from './App.tsx'
import { act } from './bridge.ts'
import { listenForKeys } from './commands/keys.ts'
import { runCommand } from './commands/run-command.ts'
import { receiveState } from './store.ts'
import { connectTerminals, syncTerminals } from './terminal/terminals.ts'

const root = createRoot(document.getElementById('root') as HTMLElement)
let rendered = false

window.tender.on('state', (state) => {
  receiveState(state)
  syncTerminals(state)
  if (!rendered) root.render(<App />)
  rendered = true
})
window.tender.on('command', runCommand)
connectTerminals()
listenForKeys()
act('app.ready', undefined)
