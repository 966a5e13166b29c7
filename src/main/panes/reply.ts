import { holdsAgent } from '../../shared/panes.ts'
import type { PromptOutcome } from '../../shared/prompts.ts'
import { REPLY_REFUSALS } from '../../shared/words/overview.ts'
import { deliverPrompt } from './deliver-prompt.ts'
import type { PaneParts } from './pane-parts.ts'

/** The longest wait for an agent that is loading to show its prompt. */
const LOADING_MS = 20_000

/**
 * Gives an agent a prompt now, or rejects. A reply is to what the user has just read, so it does not wait behind a
 * dialog or a draft for a later turn. It outlasts the page, and ends with the pane.
 */
export async function replyTo(pane: PaneParts, text: string): Promise<PromptOutcome> {
  const { view, state, process } = pane
  if (!holdsAgent(view) || state === 'ended' || state === 'dormant' || process?.shellHasTerminal)
    throw new Error(REPLY_REFUSALS.noAgent)
  const deadline = performance.now() + LOADING_MS
  let mayBePasted = false
  const compose = async (): Promise<string> => ((mayBePasted = true), text)
  return deliverPrompt(pane, compose, new AbortController().signal, (wait) => {
    const isLoading = (wait?.kind === 'start' || wait?.kind === 'prompt') && performance.now() < deadline
    if (wait && !isLoading) throw new Error(REPLY_REFUSALS.obstacle(wait, mayBePasted))
  })
}
