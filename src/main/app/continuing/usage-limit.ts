import type { LimitMet } from '../../../shared/continuations.ts'
import type { ConversationRef, ConversationState } from '../../../shared/conversations.ts'
import type { Agents } from '../../agents/agents.ts'
import { dialogTextOn } from '../../panes/dialogs.ts'
import type { Workbench } from '../../workspaces/layout/workbench.ts'

/** Null unless a conversation's last turn has failed at a usage limit, or its agent waits at one. */
export async function limitMetBy(
  { agents, workbench }: { agents: Agents; workbench: Workbench },
  conversation: ConversationRef,
  { turn }: ConversationState,
): Promise<LimitMet | null> {
  const handOver = agents.handOverOf(conversation.agent)
  const resetIn = (text: string, saidAt: number | null): number | null =>
    handOver?.resetTimeIn?.(text, saidAt ?? Date.now()) ?? null
  const pane = workbench.paneWith(conversation)
  if (pane && handOver?.waitsAtLimit?.(pane.view.agent)) {
    const { agent, since } = pane.view
    return {
      resetsAt: resetIn(dialogTextOn(await pane.screen.visible()), since),
      isRetrying: agent.state === 'working',
    }
  }
  if (turn?.outcome !== 'failed' || !turn.isUsageLimit) return null
  return { resetsAt: resetIn(turn.error, turn.endedAt), isRetrying: false }
}

/** Whether the agent began the last turn by itself, as when a background task ends, and it has not got past the limit. */
export function isUnpromptedTry({ turn, lastPrompt }: ConversationState): boolean {
  return lastPrompt === null && (turn?.outcome === 'running' || (turn?.outcome === 'failed' && turn.isUsageLimit))
}
