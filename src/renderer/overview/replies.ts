// What the user has typed for each agent. It outlasts the Overview, and goes only once the agent has it.
import { create } from 'zustand'
import { messageOf } from '../../shared/errors.ts'
import type { PromptOutcome } from '../../shared/prompts.ts'
import { OVERVIEW_WORDS } from '../../shared/words/overview.ts'
import { call } from '../bridge.ts'
import { showToast, usePage } from '../store.ts'

export type Reply = { text: string } & (
  | { stage: 'draft' | 'sending' }
  | { stage: 'sent'; outcome: PromptOutcome; at: number }
  | { stage: 'failed'; problem: string }
)

const NO_REPLY: Reply = { text: '', stage: 'draft' }

const useReplies = create<Record<string, Reply | undefined>>()(() => ({}))

export function useReply(paneId: string): Reply {
  return useReplies((replies) => replies[paneId] ?? NO_REPLY)
}

export function editReply(paneId: string, text: string): void {
  useReplies.setState({ [paneId]: { text, stage: 'draft' } })
}

/** Never rejects. */
export async function sendReply(paneId: string): Promise<void> {
  const { text, stage } = useReplies.getState()[paneId] ?? NO_REPLY
  if (stage === 'sending' || text.trim() === '') return
  const set = (reply: Reply): void => useReplies.setState({ [paneId]: reply })
  set({ text, stage: 'sending' })
  try {
    set({ text: '', stage: 'sent', outcome: await call('overview.reply', { paneId, text }), at: Date.now() })
  } catch (error) {
    set({ text, stage: 'failed', problem: messageOf(error) })
    if (usePage.getState().dialog?.kind !== 'overview') showToast(OVERVIEW_WORDS.keptReply(messageOf(error)), 'error')
  }
}
