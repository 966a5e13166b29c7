import { EventEmitter } from 'node:events'
import { join } from 'node:path'
import * as z from 'zod'
import type { Interrupted } from '../../shared/app-state.ts'
import type { Continuation } from '../../shared/continuations.ts'
import { messageOf } from '../../shared/errors.ts'
import { hasEnded } from '../../shared/tasks.ts'
import { fullName } from '../../shared/words/panes.ts'
import type { Run } from '../process/run.ts'
import type { Shutdown } from '../process/shutdown.ts'
import { UserStateFile } from '../storage/user-state-file.ts'
import type { Tasks } from '../tasks/tasks.ts'
import type { Workbench } from '../workspaces/layout/workbench.ts'
import type { Continuations } from './continuing/continuations.ts'
import type { Messages } from './messages.ts'

const UNDER_WAY = {
  schema: z.object({
    turns: z
      .array(z.object({ paneId: z.string(), name: z.string(), conversationId: z.string().optional() }))
      .default([]),
    tasks: z.array(z.object({ workspaceId: z.string(), name: z.string() })).default([]),
  }),
}

const NOTHING: Interrupted = { turns: [], tasks: [] }

type Parts = { run: Run; messages: Messages; workbench: Workbench; tasks: Tasks; continuations: Continuations }

/** Keeps a list on disk of the turns and tasks that are under way, so that the next run can say what was cut short. */
export class Interruptions extends EventEmitter<{ change: [] }> {
  readonly #parts: Parts
  #earlier: Interrupted

  static async open(parts: Parts, shutdown: Shutdown): Promise<Interruptions> {
    const { run, messages, workbench, tasks } = parts
    const options = { saves: run.saves, warn: messages.warn }
    const file = await UserStateFile.open(join(run.dataFolder, 'under-way.json'), UNDER_WAY, options)
    let saved = JSON.stringify(file.initial ?? NOTHING)
    const save = (): void => {
      // Nothing is saved during a quit, since the list must keep what the quit ends.
      const now = shutdown.begun ? null : underWay(parts)
      if (!now || JSON.stringify(now) === saved) return
      saved = JSON.stringify(now)
      void file.save(now)
    }
    workbench.on('change', save)
    tasks.on('change', save)
    return new Interruptions(parts, file.initial ?? NOTHING)
  }

  private constructor(parts: Parts, earlier: Interrupted) {
    super()
    this.#parts = parts
    this.#earlier = earlier
    parts.workbench.on('change', () => {
      for (const { paneId } of this.#earlier.turns) if (this.#isTakenUp(paneId)) this.#forgetTurn(paneId)
    })
  }

  /** What the last run cut short, less what the user has since taken up again or removed. */
  get current(): Interrupted {
    const ended = this.#parts.tasks
      .list()
      .filter(({ childId, lifecycle }) => childId === null && lifecycle !== 'starting')
    const tasks = this.#earlier.tasks.filter((task) =>
      ended.some(({ workspaceId, name }) => workspaceId === task.workspaceId && name === task.name),
    )
    return { ...this.#earlier, tasks }
  }

  /** A task that cannot start is reported, and holds up no other. */
  async restartTasks(): Promise<void> {
    const { run, tasks, workbench, messages } = this.#parts
    const due = this.current.tasks
    this.#set({ ...this.#earlier, tasks: [] })
    // After a crash, the earlier process may still hold its port.
    await run.sweep()
    for (const { workspaceId, name } of due) {
      try {
        await tasks.restart(workbench.workspace(workspaceId), name)
      } catch (error) {
        messages.warn(`The task ${name} could not be started again. ${messageOf(error)}`)
      }
    }
  }

  /** Tells each agent to go on. A turn stays on the list until its agent has the prompt. */
  continueTurns(): void {
    const { workbench, continuations } = this.#parts
    for (const { paneId, conversationId = null } of this.#earlier.turns) {
      const pane = workbench.pane(paneId)
      if (pane) continuations.continueCut(pane, conversationId, () => this.#forgetTurn(paneId))
    }
  }

  /** Also ends the waits that the notice showed. */
  dismiss(): void {
    for (const { paneId } of this.#earlier.turns) this.#forgetTurn(paneId)
    this.#set(NOTHING)
  }

  #isTakenUp(paneId: string): boolean {
    const status = this.#parts.workbench.pane(paneId)?.status
    if (!status) return true
    // An agent may look busy while it starts, which is not the user's doing.
    if (!status.hasHadEnter || status.current.state !== 'working') return false
    const step = this.#continuationOf(paneId)?.step
    if (step?.kind !== 'sending') return true
    // That Enter may have resumed it in a shell, or answered its question at the start.
    const wait = step.wait?.kind
    return wait === 'draft' || (status.current.exact && wait !== 'start' && wait !== 'prompt')
  }

  #continuationOf(paneId: string): Continuation | undefined {
    return this.#parts.continuations.current.find((one) => one.paneId === paneId && one.cause === 'cut')
  }

  #forgetTurn(paneId: string): void {
    if (this.#continuationOf(paneId)) this.#parts.continuations.cancel(paneId)
    this.#set({ ...this.#earlier, turns: this.#earlier.turns.filter((turn) => turn.paneId !== paneId) })
  }

  #set(earlier: Interrupted): void {
    this.#earlier = earlier
    this.emit('change')
  }
}

function underWay({ workbench, tasks }: Parts): Interrupted {
  const inTurn = workbench.panes.filter(({ status }) => status.isInTurn).map(({ view }) => view)
  return {
    turns: inTurn
      .filter(({ agent, agentId }) => agentId ?? agent.exact)
      .map((view) => ({ paneId: view.id, name: fullName(view), conversationId: view.conversation?.id })),
    tasks: tasks.list().flatMap((task) => (hasEnded(task) ? [] : { workspaceId: task.workspaceId, name: task.name })),
  }
}
