import type { ReactNode } from 'react'
import type { MergeOutcome } from '../../shared/merging.ts'
import type { PromptOutcome, Recipient } from '../../shared/prompts.ts'
import { outcomeText, resolvePrompt } from '../../shared/words/merging.ts'
import { call } from '../bridge.ts'
import { SendToAgent } from '../panes/SendToAgent.tsx'
import { closeDialog } from '../store.ts'
import { scrollIntoView, useClosing } from '../ui/Dialog.tsx'
import { PathList } from '../workspaces/PathList.tsx'

/** Why nothing was merged. For a conflict, it offers to ask the worktree's agent. */
export function MergeRefusal({ workspaceId, outcome }: { workspaceId: string; outcome: MergeOutcome }): ReactNode {
  const closed = useClosing()
  const ask = async (to: Recipient, text: string): Promise<PromptOutcome> => {
    const sent = await call('prompt.send', { workspaceId, subject: 'conflicts', to, text })
    if (sent !== 'cancelled' && !closed.aborted) closeDialog()
    return sent
  }
  return (
    <div ref={scrollIntoView} className="obstacles stack" role="alert" data-tone="warning">
      {'files' in outcome ? (
        <PathList title={outcomeText(outcome)} list={outcome.files} />
      ) : (
        <p className="selectable">{outcomeText(outcome)}</p>
      )}
      {outcome.kind === 'conflicts' && (
        <SendToAgent
          workspaceId={workspaceId}
          subject="conflicts"
          label="Send a request to resolve it"
          send={(to) => ask(to, resolvePrompt(outcome))}
        />
      )}
    </div>
  )
}
