import pLimit from 'p-limit'
import type { Arrangement } from '../../../shared/arrangement.ts'
import type { ConversationRef } from '../../../shared/conversations.ts'
import type { Tab } from '../../../shared/layout.ts'
import type { Pane } from '../../panes/pane.ts'
import type { SavedPane } from '../../panes/saved-pane.ts'
import { type SavedScreen, unpackScreen } from '../../panes/screen/saved-screen.ts'

const KEPT = 10

interface Closed {
  workspaceId: string
  /** The workspace's, with the pane still among them. */
  tabs: Tab[]
  /** That which an agent's pane would resume. */
  conversation: ConversationRef | null
  /** Settles once its processes have been joined. */
  remains: Promise<{ saved: SavedPane; screen: Uint8Array | null }>
}

export interface Reopened extends Omit<Closed, 'remains'> {
  saved: SavedPane
  screen: SavedScreen | null
}

/** The last few panes that the user has closed. They are kept in memory only, since a screen may hold secrets. */
export class ClosedPanes {
  #closed: Closed[] = []
  readonly #inTurn = pLimit(1)

  get isEmpty(): boolean {
    return this.#closed.length === 0
  }

  /** Takes what brings a pane back, and then has `close` end it. Call it while the pane is still in the arrangement. */
  async keep(pane: Pane, arrangement: Arrangement, close: () => Promise<unknown>): Promise<void> {
    const take = async (): Closed['remains'] => {
      const saving = pane.program.redrawsOnResume ? null : pane.screen.save().catch(() => null)
      const [screen] = await Promise.all([saving, pane.noteWorkingFolder()])
      await close()
      return { saved: pane.saved, screen: screen?.bytes ?? null }
    }
    const tabs = arrangement.workspaces.find(({ id }) => id === pane.workspace.id)?.tabs ?? []
    const conversation = pane.saved.spec.kind === 'agent' ? pane.view.conversation : null
    const closed = { workspaceId: pane.workspace.id, tabs, conversation, remains: take() }
    this.#closed = [...this.#closed, closed].slice(-KEPT)
    await closed.remains
  }

  /** Gives panes in the order of the calls, since each one's place builds on those that were closed after it. */
  async takeLast(): Promise<Reopened | null> {
    const last = this.#closed.pop()
    if (!last) return null
    const { remains, ...closed } = last
    const { saved, screen } = await this.#inTurn(() => remains)
    return { ...closed, saved, screen: screen && unpackScreen(screen) }
  }

  forgetWorkspace(id: string): void {
    this.#closed = this.#closed.filter(({ workspaceId }) => workspaceId !== id)
  }
}
