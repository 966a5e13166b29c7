// The registry of what an agent adds to the page. Panes and terminals reach an agent only through it.
import type { Terminal } from '@xterm/xterm'
import type { ReactNode } from 'react'
import type { AgentSpec, Banner, PaneView } from '../shared/panes.ts'

/** Follows one terminal of the page. */
export interface TerminalWatcher {
  typed?(): void
  beforeResize?(): void
  dispose?(): void
}

/** The page's half of an adapter. Each view is given only what its own adapter has sent. */
export interface AgentViews {
  Card(props: { pane: PaneView }): ReactNode
  Banner(props: { pane: PaneView; banner: Banner }): ReactNode
  /** What the account of such a pane has left of its usage, as a few words after its name. */
  Allowance?(props: { spec: AgentSpec }): ReactNode
  /** Is called for every terminal, since an agent can also be typed into a shell. */
  watch(paneId: string, xterm: Terminal): TerminalWatcher[]
}

/** By the agent's id. `main.tsx` fills it, since the views import the panes that show them. */
export const agentViews = new Map<string, AgentViews>()
