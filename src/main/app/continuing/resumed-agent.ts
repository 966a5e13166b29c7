import { setTimeout as sleep } from 'node:timers/promises'
import { CONTINUATION_WORDS as WORDS } from '../../../shared/words/continuations.ts'
import { notRunningText } from '../../../shared/words/panes.ts'
import type { Pane } from '../../panes/pane.ts'
import { holdsWithin } from '../../process/holds-within.ts'

const POLL_MS = 100

/** The longest waits for an agent to start in a shell, and then at its prompt to show which conversation it has. */
const LONGEST_MS = { start: 60_000, conversation: 15_000 }

/** Waits until a pane's agent runs, and resumes one that a restored shell offers to. Rejects with the reason if it will not. */
export async function untilResumed(pane: Pane, signal: AbortSignal): Promise<void> {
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
    await holdsWithin(LONGEST_MS.start, () => pane.view.agentId !== null, signal)
  }
  if (pane.program.hasResumed === false) throw new Error(WORDS.notResumed)
}

/** Rejects unless an agent that shows its prompt has the conversation. Without an id, any that was resumed will do. */
export async function checkConversation(pane: Pane, conversationId: string | null, signal: AbortSignal): Promise<void> {
  const hasResumed = (): boolean => pane.view.conversation !== null || pane.program.hasResumed === true
  const isKnown = await holdsWithin(LONGEST_MS.conversation, hasResumed, signal)
  if (!isKnown || (conversationId && pane.view.conversation?.id !== conversationId)) throw new Error(WORDS.notResumed)
}
