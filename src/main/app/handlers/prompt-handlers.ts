import type { promptCalls } from '../../../shared/calls/prompt-calls.ts'
import type { Handlers } from '../calls.ts'
import type { Services } from '../services.ts'

export function promptHandlers({ prompts, continuations, workbench }: Services): Handlers<keyof typeof promptCalls> {
  return {
    'prompt.send': ({ text, ...request }) => prompts.send({ ...request, compose: async () => text }),
    'prompt.cancel': ({ workspaceId, subject }) => prompts.cancel(workspaceId, subject),
    'continuation.at-reset'({ paneId }) {
      const pane = workbench.pane(paneId)
      return pane && continuations.continueAtReset(pane)
    },
    'continuation.cancel': ({ paneId }) => continuations.cancel(paneId),
  }
}
