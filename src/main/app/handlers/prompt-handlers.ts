import type { promptCalls } from '../../../shared/calls/prompt-calls.ts'
import type { Handlers } from '../calls.ts'
import type { Services } from '../services.ts'

export function promptHandlers({ prompts }: Services): Handlers<keyof typeof promptCalls> {
  return {
    'prompt.send': ({ text, ...request }) => prompts.send({ ...request, compose: async () => text }),
    'prompt.cancel': ({ workspaceId, subject }) => prompts.cancel(workspaceId, subject),
  }
}
