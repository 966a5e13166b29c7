import { codexCard } from '../../../shared/codex/panes.ts'
import { CANNOT_RESUME, waitText } from '../../../shared/codex/words/stand-by.ts'
import { adviceFor } from '../../codex/doctor/advice.ts'
import type { Home } from '../../codex/home/home.ts'
import type { Gate } from '../../codex/recovery/start-gate.ts'
import type { StandBy } from '../../codex/stand-by/records.ts'
import { CannotResume, findConversation } from '../../codex/stand-by/resume.ts'
import { type Holding, holdingOf } from '../../codex/stand-by/take-up.ts'
import type { OnWait } from '../../codex/stand-by/waits.ts'
import type { Preparation } from '../../panes/program.ts'
import type { CodexServices } from './codex-services.ts'
import { isWholeId, resolveConversation } from './conversation-id.ts'

/** Which conversation a Codex pane is in, and the steps that make an index know it before it is resumed. */
export class PaneConversation {
  /** Its id, or the part of it that the title shows, until Codex has saved the rest. */
  id: string | null
  name: string | null = null
  readonly #services: CodexServices
  readonly #changed: () => void

  constructor(id: string | null, services: CodexServices, changed: () => void) {
    this.id = id
    this.#services = services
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

  /** Null if there is nothing to resume. A pane learns an id as Codex starts, and nothing is saved under it before the first turn. */
  async holding(home: Home): Promise<Holding | null> {
    const { run } = this.#services.recovery
    try {
      const found = this.id && (await findConversation(run, home, this.id))
      if (!found) return this.wasSaved ? { kind: 'none' } : null
      return await holdingOf(run, home, found)
    } catch {
      return { kind: 'none' }
    }
  }

  /** Gives a stand-by that knows the conversation. The id becomes null if nothing was saved under it. */
  async moveToStandBy(gate: Gate, { signal, show }: Preparation): Promise<StandBy> {
    const { standBys, recovery } = this.#services
    const { id: known, wasSaved } = this
    // A new conversation would take the place of the id, and the file may yet come back.
    if (known && wasSaved && !(await findConversation(recovery.run, gate.home, known)))
      throw new CannotResume(CANNOT_RESUME.noFile)
    show(null)
    const { standBy, id } = known
      ? await standBys.createToResume(gate, known, signal, this.#showWaits(gate.home, show))
      : { standBy: await standBys.create(gate), id: null }
    this.id = id
    return standBy
  }

  /** Makes the home's own index know the conversation, and gives its id. Null if nothing was saved. */
  async moveToHome(home: Home, { signal, show }: Preparation): Promise<string | null> {
    const { standBys } = this.#services
    const onWait = this.#showWaits(home, show)
    show(codexCard({ kind: 'handing-back', waitsFor: null }))
    // A conversation that was born on a stand-by is known to the real index only once it has been handed back.
    await standBys.handBack(home, signal, onWait)
    const id = await this.#complete(home)
    return (this.id = id && (await standBys.resumable(home, id, signal, onWait)))
  }

  async leaveStandBy(home: Home, standBy: StandBy): Promise<void> {
    const { standBys, recovery } = this.#services
    const report = (error: unknown): void => recovery.run.log('Could not hand back', error)
    await this.#complete(home, standBy).catch(report)
    await standBys.release(standBy).catch(report)
    standBys.handBack(home).catch(report)
  }

  /**
   * Learns the whole id, and gives it. Null if nothing has been saved, as before the first turn. With the whole id
   * stored, a conversation that is later missing is known to have been lost.
   */
  async #complete(home: Home, standBy?: StandBy | null): Promise<string | null> {
    const prefix = this.id
    if (prefix === null || this.wasSaved) return prefix
    const id = await resolveConversation(this.#services.run, home, prefix, standBy)
    if (id !== null && this.id === prefix) {
      this.id = id
      this.#changed()
    }
    return id
  }

  #showWaits(home: Home, show: Preparation['show']): OnWait {
    const { run } = this.#services
    return (wait) => show(codexCard({ kind: 'handing-back', waitsFor: adviceFor(run, home, waitText(wait)) }))
  }
}
