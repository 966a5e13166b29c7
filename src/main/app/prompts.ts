import { EventEmitter } from 'node:events'
import { holdsAgent } from '../../shared/panes.ts'
import type { PendingPrompt, PromptOutcome, PromptSubject, Recipient } from '../../shared/prompts.ts'
import { PROMPT_ERRORS } from '../../shared/words/prompts.ts'
import { deliverPrompt } from '../panes/deliver-prompt.ts'
import type { Pane } from '../panes/pane.ts'
import type { Shutdown } from '../process/shutdown.ts'
import type { Workbench } from '../workspaces/layout/workbench.ts'

export interface PromptRequest {
  workspaceId: string
  subject: PromptSubject
  to: Recipient
  /** Gives the text once the agent can take it, so that it is up to date after a wait. Null if nothing is left to say. */
  compose(): Promise<string | null>
  /** Called once the agent has it, before it stops being pending, and before a quit goes on. */
  onTaken?(): void
}

/** The prompts that Tender is sending to agents on the user's behalf, and what each waits for. */
export class Prompts extends EventEmitter<{ change: [] }> {
  readonly #workbench: Workbench
  readonly #underWay = new Map<PendingPrompt, { abort: AbortController; over: Promise<unknown> }>()

  constructor(workbench: Workbench) {
    super()
    this.#workbench = workbench
  }

  get pending(): PendingPrompt[] {
    return [...this.#underWay.keys()].map((prompt) => ({ ...prompt }))
  }

  /** Rejects unless the agent has taken the prompt, or the user has cancelled. */
  async send(request: PromptRequest): Promise<PromptOutcome> {
    const { workspaceId, subject } = request
    if (this.#find(workspaceId, subject)) throw new Error(PROMPT_ERRORS.underWay)
    const prompt: PendingPrompt = { workspaceId, subject, paneId: null, wait: null }
    const abort = new AbortController()
    const over = this.#deliver(request, prompt, abort.signal)
    this.#underWay.set(prompt, { abort, over })
    this.emit('change')
    try {
      return await over
    } catch (error) {
      if (abort.signal.aborted) return 'cancelled'
      throw error
    } finally {
      this.#underWay.delete(prompt)
      this.emit('change')
    }
  }

  cancel(workspaceId: string, subject: PromptSubject): void {
    this.#find(workspaceId, subject)?.abort()
  }

  endWith(shutdown: Shutdown): void {
    shutdown.add('stop-starting', 'stop sending prompts', () =>
      Promise.allSettled([...this.#underWay.values()].map(({ abort, over }) => (abort.abort(), over))),
    )
  }

  #find(workspaceId: string, subject: PromptSubject): AbortController | undefined {
    const isIt = (prompt: PendingPrompt): boolean => prompt.workspaceId === workspaceId && prompt.subject === subject
    return [...this.#underWay].find(([prompt]) => isIt(prompt))?.[1].abort
  }

  async #deliver(request: PromptRequest, prompt: PendingPrompt, signal: AbortSignal): Promise<PromptOutcome> {
    const pane = await this.#paneFor(request)
    prompt.paneId = pane.id
    this.emit('change')
    const outcome = await deliverPrompt(pane, request.compose, signal, (wait) => {
      if (JSON.stringify(wait) === JSON.stringify(prompt.wait)) return
      prompt.wait = wait
      this.emit('change')
    })
    if (outcome !== 'cancelled') request.onTaken?.()
    return outcome
  }

  async #paneFor({ workspaceId, to }: PromptRequest): Promise<Pane> {
    if ('spec' in to) return this.#workbench.openPane({ workspaceId, spec: to.spec, focus: false })
    const pane = this.#workbench.pane(to.paneId)
    if (pane?.workspace.id !== workspaceId || !holdsAgent(pane.view)) throw new Error(PROMPT_ERRORS.noPane)
    if (pane.saved.spec.kind === 'agent' && (pane.state === 'ended' || pane.state === 'dormant')) pane.start()
    return pane
  }
}
