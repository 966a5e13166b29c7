import { devDependencies } from '../../../package.json'
import type { AppState } from '../../shared/app-state.ts'
import { patchMaker } from '../../shared/state-patch.ts'
import type { Connection } from './calls.ts'
import type { Services } from './services.ts'

/** However fast things change, a subscriber gets no more than a patch a frame. */
const FRAME_MS = 16

/** Sends each subscriber the whole state, and then a patch after each burst of changes. */
export class StateFeed {
  readonly #services: Services
  readonly #subscribers = new Map<Connection, ReturnType<typeof patchMaker>>()
  #isDue = false
  #sentAt = -Infinity

  constructor(services: Services) {
    this.#services = services
    const { workbench, agents, homes, checks, recovery, tasks, leftovers, messages, preferences, quit } = services
    const parts = [workbench, agents, homes, checks, recovery, tasks, leftovers, messages, preferences, quit]
    for (const part of [
      ...parts,
      services.interruptions,
      services.continuations,
      services.changes,
      services.history,
      services.prompts,
      services.reviews,
    ] as NodeJS.EventEmitter[])
      part.on('change', () => this.#sendSoon())
  }

  subscribe(connection: Connection): void {
    if (connection.closed.aborted) return
    this.#subscribers.set(connection, patchMaker())
    connection.closed.addEventListener('abort', () => this.#subscribers.delete(connection))
    this.#send()
  }

  #sendSoon(): void {
    if (this.#isDue || this.#subscribers.size === 0) return
    this.#isDue = true
    const waitMs = this.#sentAt + FRAME_MS - performance.now()
    if (waitMs > 0) setTimeout(() => this.#send(), waitMs)
    else setImmediate(() => this.#send())
  }

  #send(): void {
    this.#isDue = false
    this.#sentAt = performance.now()
    try {
      const state = stateOf(this.#services)
      for (const [connection, patchTo] of this.#subscribers) {
        const patch = patchTo(state)
        if (patch) connection.emit('state', patch)
      }
    } catch (error) {
      this.#services.run.log('Could not send the state', error)
    }
  }
}

export function stateOf(services: Services): AppState {
  const { workbench, recovery, quit } = services
  const { platform, versions, env } = process
  return {
    ...workbench.arrangement,
    panes: workbench.panes.map(({ view }) => view),
    changes: services.changes.summaries,
    reviews: services.reviews.current,
    prompts: services.prompts.pending,
    canReopenPane: !workbench.closed.isEmpty,
    interrupted: services.interruptions.current,
    continuations: services.continuations.current,
    homes: services.homes.views,
    removedHomes: services.homes.removed,
    checks: services.checks.views,
    history: services.history.state,
    tasks: services.tasks.list(),
    leftovers: services.leftovers.current,
    messages: services.messages.current,
    pastMessages: services.messages.past,
    settings: services.preferences.settings,
    offers: services.agents.offers,
    indexing: recovery.supervisors.filter(({ isIndexing }) => isIndexing).map(({ status }) => status),
    quit: quit.state,
    platform: platform === 'darwin' || platform === 'win32' ? platform : 'linux',
    compatRuntime: versions.electron === devDependencies.electron ? null : (versions.electron ?? null),
    qa: env.TENDER_QA === '1',
  }
}
