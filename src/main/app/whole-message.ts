import { oneLine } from '../../shared/one-line.ts'
import type { Conversations } from '../conversations/conversations.ts'
import { dialogTextOn, inputStateOf, promptBoxOf } from '../panes/dialogs.ts'
import type { Pane } from '../panes/pane.ts'

/** Enough of a status's line to tell which answer it was cut from. */
const COMPARED_CHARACTERS = 40

/**
 * The whole of what a pane's status gives one line of: the dialog that its agent waits at, or its last answer. It is
 * that line itself if no more can be read.
 */
export async function wholeMessageOf(pane: Pane, conversations: Conversations): Promise<string | null> {
  const { agent, conversation, lastMessage } = pane.view
  if (agent.state === 'needs-you') {
    const { kind, screen } = await inputStateOf(pane, await promptBoxOf(pane))
    return kind === 'dialog' ? dialogTextOn(screen) : lastMessage
  }
  if (!conversation || agent.state === 'failed' || agent.state === 'working') return lastMessage
  const answer = await conversations.lastAnswerOf(conversation).catch(() => null)
  // The line may be from another of the pane's conversations.
  const isSame = answer !== null && oneLine(answer).startsWith(lastMessage?.slice(0, COMPARED_CHARACTERS) ?? '')
  return isSame ? answer : lastMessage
}
