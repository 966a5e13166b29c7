import './ui/base.css'
import { createRoot } from 'react-dom/client'
import { App } from './App.tsx'
import { act } from './bridge.ts'
import { listenForCommands } from './commands/keys.ts'
import { receiveState } from './store.ts'
import { connectTerminals, syncTerminals } from './terminal/terminals.ts'
import { dropStrayClicks } from './ui/stray-clicks.ts'

const root = createRoot(document.getElementById('root') as HTMLElement)
let rendered = false

window.tender.on('state', (state) => {
  receiveState(state)
  syncTerminals(state)
  if (!rendered) root.render(<App />)
  rendered = true
})
connectTerminals()
listenForCommands()
dropStrayClicks()
act('app.ready', undefined)
