import type { Home } from '../../codex/home/home.ts'
import type { Run } from '../../process/run.ts'
import type { StandBy } from '../../codex/stand-by/records.ts'
import { conversationNameIn, conversationPrefixIn, resolveConversation } from './conversation-id.ts'

/** A UUID. */
const ID_CHARACTERS = 36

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
    return this.id !== null && this.id.length >= ID_CHARACTERS
  }

  /** False for a title that names no conversation. */
  readTitle(title: string): boolean {
    const [prefix, name] = [conversationPrefixIn(title), conversationNameIn(title)]
    if (prefix === null) return false
    if (this.id?.startsWith(prefix) && name === this.name) return true
    if (!this.id?.startsWith(prefix)) this.id = prefix
    this.name = name
    this.#changed()
    return true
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
