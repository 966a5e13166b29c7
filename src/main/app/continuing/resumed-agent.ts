import { setTimeout as sleep } from 'node:timers/promises'
import { CONTINUATION_WORDS as WORDS } from '../../../shared/words/continuations.ts'
import { notRunningText } from '../../../shared/words/panes.ts'
import type { Pane } from '../../panes/pane.ts'

const POLL_MS = 100

/** The longest wait for an agent that was typed into a shell to show which conversation it has. */
const RESUME_MS = 60_000

/**
 * Waits until a pane's agent runs on a conversation, and resumes one that a restored shell offers to. Without an id, any
 * conversation that was resumed will do. Rejects with the reason if the agent will not get there.
 */
export async function untilResumed(pane: Pane, conversationId: string | null, signal: AbortSignal): Promise<void> {
  while (pane.state === 'restoring' || pane.state === 'starting') {
    if (pane.view.phase.kind === 'options-missing') throw new Error(WORDS.optionsMissing)
    await sleep(POLL_MS, null, { signal })
  }
  if (!pane.process) throw new Error(notRunningText(pane.view.phase))
  const offer = pane.view.banners.find((banner) => banner.kind === 'resume-offer')
  if (offer) {
    if (offer.missing) throw new Error(WORDS.optionsMissing)
    // It may be in another folder by now, or hold half a command.
    if (pane.status.hasHadEnter || pane.status.hasDraft) throw new Error(WORDS.shellInUse)
    await pane.act({ type: 'accept-offer' })
    const deadline = performance.now() + RESUME_MS
    while (!pane.view.conversation && performance.now() < deadline) await sleep(POLL_MS, null, { signal })
  }
  if (!hasConversation(pane, conversationId)) throw new Error(WORDS.notResumed)
}

export function hasConversation({ view, program }: Pane, conversationId: string | null): boolean {
  if (conversationId !== null) return view.conversation?.id === conversationId
  return view.conversation !== null || program.hasResumed === true
}
