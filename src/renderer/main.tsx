import './ui/base.css'
import { createRoot } from 'react-dom/client'
import { CODEX_AGENT } from '../shared/codex/panes.ts'
import { applyPatch } from '../shared/state-patch.ts'
import { agentViews } from './agent-views.ts'
import { App } from './App.tsx'
import { act } from './bridge.ts'
import { CODEX_VIEWS } from './codex/codex-views.ts'
import { listenForCommands } from './commands/keys.ts'
import { uncoverPanes } from './notices/uncover.ts'
import { useApp } from './store.ts'
import { followSystemLook, returnFocusAfterClicks, syncTerminals } from './terminal/terminals.ts'
import { dropStrayClicks } from './ui/stray-clicks.ts'

agentViews.set(CODEX_AGENT, CODEX_VIEWS)

const root = createRoot(document.getElementById('root') as HTMLElement)

/** Null while the first patch of a subscription is awaited. */
let expected: number | null = null

function subscribe(): void {
  expected = null
  act('app.subscribe', undefined)
}

window.tender.on('state', (patch) => {
  const isFirst = patch.sequence === 0
  const isFirstEver = useApp.getState().settings === undefined
  if (!isFirst && patch.sequence !== expected) return expected === null ? undefined : subscribe()
  expected = patch.sequence + 1
  useApp.setState(applyPatch(useApp.getState(), patch), true)
  syncTerminals(useApp.getState())
  // Every hint of a key follows from these two. The first patch has both.
  if (patch.values.settings || patch.values.offers) root.render(<App />)
  if (isFirstEver) followSystemLook()
})
window.tender.on('notification-clicked', uncoverPanes)
listenForCommands()
dropStrayClicks()
returnFocusAfterClicks()
subscribe()
