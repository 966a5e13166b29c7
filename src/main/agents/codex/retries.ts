import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import type { CodexCard } from '../../../shared/codex/panes.ts'
import { isTransient } from '../../../shared/codex/start-failures.ts'
import { untilPathsChange } from '../../codex/index/path-changes.ts'
import { isFolder } from '../../hosts/answering.ts'
import type { Host } from '../../hosts/host.ts'
import type { CodexServices } from './codex-services.ts'

/** The waits between starts, once the user has asked to retry after a lock or a migration race. */
const DELAYS_MS = [1000, 2000, 4000, 8000]

const POLL_MS = 1000

/** Decides when a pane whose Codex failed to start tries again by itself. */
export class Retries {
  readonly #host: Host
  readonly #services: CodexServices
  #delays: number[] = []
  #last: 'none' | 'transient-failure' | 'own-retry' = 'none'

  constructor(host: Host, services: CodexServices) {
    this.#host = host
    this.#services = services
  }

  noteStart(): void {
    if (this.#last !== 'own-retry') this.#delays = this.#last === 'transient-failure' ? [...DELAYS_MS] : []
    this.#last = 'none'
  }

  /** Adds the time of the next try to a failure's card, if there will be one. */
  plan(card: CodexCard): CodexCard {
    if (card.kind !== 'failed' || !isTransient(card.failure.kind)) return card
    this.#last = 'transient-failure'
    const delay = this.#delays.shift()
    return delay === undefined ? card : { ...card, retryAt: Date.now() + delay }
  }

  /** True once that time has come, or the cause has gone. False at once if Tender cannot tell when it has. */
  async until(card: CodexCard, signal: AbortSignal): Promise<boolean> {
    const { homes, checks } = this.#services
    if (card.kind === 'home-removed') {
      while (!homes.has(card.homeId)) await once(homes, 'change', { signal })
    } else if (card.kind !== 'failed') {
      return false
    } else if (card.retryAt !== null) {
      await sleep(Math.max(0, card.retryAt - Date.now()), null, { signal })
      this.#last = 'own-retry'
    } else if (card.failure.kind === 'copied-home') {
      // An index that is set aside, or a config that names another, is seen sooner than by the next check.
      await firstOf(signal, (either) => [
        untilPathsChange(this.#host, card.failure.paths, either),
        ...(card.finding ? [checks.untilGone(card.finding, either)] : []),
      ])
    } else if (card.finding) {
      await checks.untilGone(card.finding, signal)
    } else if (card.failure.kind === 'home-missing') {
      await firstOf(signal, (either) => [
        untilFolderExists(this.#host, card.failure.paths, either),
        once(homes, 'moved', { signal: either }),
      ])
    } else if (card.failure.kind === 'config') {
      await untilPathsChange(this.#host, card.failure.paths, signal)
    } else {
      return false
    }
    return true
  }
}

/** Does not wait for a change, since the folder may have come back before this is called. */
async function untilFolderExists(host: Host, [path = '']: string[], signal: AbortSignal): Promise<void> {
  while (!(await isFolder(host.outsidePath(path)).catch(() => false)))
    await sleep(POLL_MS, null, { signal, ref: false })
}

/** Waits for the first of several waits, and ends the others. */
async function firstOf(signal: AbortSignal, waits: (either: AbortSignal) => Promise<unknown>[]): Promise<void> {
  const over = new AbortController()
  await Promise.race(waits(AbortSignal.any([signal, over.signal]))).finally(() => over.abort())
}
