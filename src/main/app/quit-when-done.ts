// Works out what "Quit when done" still waits for. It ends only what the user was shown and chose not to wait for.
import { holdsAgent } from '../../shared/panes.ts'
import type { AwaitedWork, WorkWithOutlook } from '../../shared/quit.ts'
import { fullName } from '../../shared/words/panes.ts'
import { promptWaitText } from '../../shared/words/prompts.ts'
import { QUIT_WORDS } from '../../shared/words/quit.ts'
import type { Pane } from '../panes/pane.ts'
import { promptWaitsIn, workIdOf, type WorkServices } from './work-at-stake.ts'

/** The waits of a prompt that only the user can end. */
const WAITS_FOR_USER = new Set(['dialog', 'draft', 'command'])

export class WorkToFinish {
  readonly #services: WorkServices
  readonly #shown: WorkWithOutlook[]
  readonly #askedAt: number
  /** The ids of the work that the user has agreed to end. */
  readonly #agreed: Set<string>
  /** The subjects that the user chose to wait for. */
  readonly #chosen: Set<string>
  /** Those, and any other that has been waited for since. */
  readonly #followed: Set<string>

  constructor(services: WorkServices, shown: WorkWithOutlook[], awaitedIds: string[], askedAt: number) {
    this.#services = services
    this.#shown = shown
    this.#askedAt = askedAt
    this.#agreed = new Set(shown.map(({ id }) => id).filter((id) => !awaitedIds.includes(id)))
    this.#chosen = new Set(shown.filter(({ id }) => awaitedIds.includes(id)).map(({ subject }) => subject))
    this.#followed = new Set(this.#chosen)
  }

  /** What is left to wait for, given all that is at stake now. Newer work is waited for too, since nobody agreed to end it. */
  remaining(atStake: WorkWithOutlook[]): AwaitedWork[] {
    const unfinished = atStake.filter((work) => !this.#agreed.has(work.id) && !this.#isIdleAsShown(work))
    for (const { subject } of unfinished) this.#followed.add(subject)
    const failed = this.#services.workbench.panes.filter(
      (pane) => this.#hasFailed(pane) && !unfinished.some(({ paneId }) => paneId === pane.id),
    )
    const awaited = [...unfinished.map((work) => this.#describe(work)), ...failed.map(describeFailure)]
    return awaited.sort((a, b) => Number(b.needsUser) - Number(a.needsUser))
  }

  /** Whether an agent has finished its turn, and keeps nothing running that the question did not name. */
  #isIdleAsShown({ subject, outlook, betweenTurns }: WorkWithOutlook): boolean {
    const shown = this.#shown.find((work) => work.subject === subject)
    // An agent that was shown as idle is waited for only for the sake of what it keeps running.
    if (!shown || outlook === 'ends' || (this.#chosen.has(subject) && shown.outlook !== 'ends')) return false
    return betweenTurns?.every((name) => shown.betweenTurns?.includes(name)) ?? false
  }

  /** A turn that has failed is not done, and nor is an agent whose set-up has. A quick failure may never have been awaited. */
  #hasFailed(pane: Pane): boolean {
    const { id, view } = pane
    if (view.agent.state !== 'failed' || !(holdsAgent(view) || view.spec.kind === 'set-up')) return false
    if (this.#followed.has(id)) return true
    return !this.#agreed.has(workIdOf(pane)) && (view.since ?? 0) >= this.#askedAt
  }

  #describe({ id, subject, paneId, name, workspaceName, cost, outlook }: WorkWithOutlook): AwaitedWork {
    const shown = this.#shown.find((work) => work.subject === subject)
    // What outlasts a ticked turn, such as a server that it started, has that turn's id and may never end.
    const isExpected = outlook === 'ends' || (this.#chosen.has(subject) && shown?.id === id && shown.outlook !== 'ends')
    const pane = paneId === null ? null : this.#services.workbench.pane(paneId)
    const wait = pane && promptWaitsIn(this.#services, pane.id).find((one) => one && WAITS_FOR_USER.has(one.kind))
    // An agent that could not start is still at stake, for its first prompt.
    const isStuck = Boolean(wait) || pane?.state === 'ended' || pane?.view.agent.state === 'needs-you'
    const said = [cost, wait && promptWaitText(wait, 'its agent'), !isExpected && QUIT_WORDS.notAgreed]
    const needsUser = isStuck || !isExpected
    return { subject, paneId, name, workspaceName, cost: said.filter(Boolean).join(' '), needsUser }
  }
}

function describeFailure({ id, view, workspace }: Pane): AwaitedWork {
  const cost = QUIT_WORDS.failed(view.agent.message)
  return { subject: id, paneId: id, name: fullName(view), workspaceName: workspace.name, cost, needsUser: true }
}
