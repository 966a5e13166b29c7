import type { Home } from '../../codex/home/home.ts'
import type { Run } from '../../process/run.ts'
import type { StandBy } from '../../codex/stand-by/records.ts'
import { isWholeId, resolveConversation } from './conversation-id.ts'

/** Which conversation a Codex pane is in. */
export class PaneConversation {
  /** Its id, or the part of it that the title shows, until Codex has saved the rest. */
  id: string | null
  name: string | null = null
  readonly #run: Run
  readonly #changed: () => void

  constructor(id: string | null, run: Run, changed: () => void) {
    this.id = id
    this.#run = run
    this.#changed = changed
  }

  /** The whole id is learnt only from a saved conversation. */
  get wasSaved(): boolean {
    return this.id !== null && isWholeId(this.id)
  }

  /** Takes what the running Codex has shown. */
  follow(id: string | null, name: string | null): void {
    const isKnown = id === null ? this.id === null : this.id?.startsWith(id)
    if (isKnown && name === this.name) return
    if (!isKnown) this.id = id
    this.name = name
    this.#changed()
  }

  /**
   * Learns the whole id, and gives it. Null if nothing has been saved, as before the first turn. With the whole id
   * stored, a conversation that is later missing is known to have been lost.
   */
  async complete(home: Home, standBy?: StandBy | null): Promise<string | null> {
    const prefix = this.id
    if (prefix === null || this.wasSaved) return prefix
    const id = await resolveConversation(this.#run, home, prefix, standBy)
    if (id !== null && this.id === prefix) {
      this.id = id
      this.#changed()
    }
    return id
  }
}
