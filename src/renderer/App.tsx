import type { ReactNode } from 'react'
import { StatusBar } from './codex/homes/StatusBar.tsx'
import { Dialogs } from './Dialogs.tsx'
import { Messages } from './notices/Messages.tsx'
import { TabBar } from './panes/TabBar.tsx'
import { Tabs } from './panes/Tabs.tsx'
import { Sidebar } from './sidebar/Sidebar.tsx'
import './app.css'

export function App(): ReactNode {
  return (
    <div className="app">
      <Sidebar />
      <main className="column">
        <h1 className="for-readers">Tender</h1>
        <TabBar />
        <Messages />
        <Tabs />
      </main>
      <StatusBar />
      <Dialogs />
    </div>
  )
}
