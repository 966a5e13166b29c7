import type { Arrangement, Split } from '../../../shared/arrangement.ts'
import { neighbourOf, paneIdsIn } from '../../../shared/layout.ts'
import type { Pane } from '../../panes/pane.ts'
import type { SavedPane } from '../../panes/saved-pane.ts'
import { type SavedScreen, unpackScreen } from '../../panes/screen/saved-screen.ts'

const KEPT = 10

/** Where a neighbour is looked for, and how a pane is put beside it again. */
const SIDES = [
  ['left', 'row'],
  ['up', 'column'],
  ['right', 'row'],
  ['down', 'column'],
] as const

interface Closed {
  workspaceId: string
  split: Split | null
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
    const closed = { workspaceId: pane.workspace.id, split: splitOf(pane.id, arrangement), remains: take() }
    this.#closed = [...this.#closed, closed].slice(-KEPT)
    await closed.remains
  }

  async takeLast(): Promise<Reopened | null> {
    const last = this.#closed.pop()
    if (!last) return null
    const { saved, screen } = await last.remains
    return { workspaceId: last.workspaceId, split: last.split, saved, screen: screen && unpackScreen(screen) }
  }

  forgetWorkspace(id: string): void {
    this.#closed = this.#closed.filter(({ workspaceId }) => workspaceId !== id)
  }
}

function splitOf(paneId: string, { workspaces }: Arrangement): Split | null {
  const tab = workspaces.flatMap(({ tabs }) => tabs).find(({ layout }) => paneIdsIn(layout).includes(paneId))
  for (const [side, direction] of SIDES) {
    const besidePaneId = tab && neighbourOf(tab.layout, paneId, side)
    if (besidePaneId) return { besidePaneId, direction }
  }
  return null
}
