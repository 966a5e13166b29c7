import type { handOverCalls } from '../../../shared/calls/hand-over-calls.ts'
import type { AgentSpec } from '../../../shared/panes.ts'
import { HAND_OVER_WORDS } from '../../../shared/words/hand-over.ts'
import type { StartPlace } from '../../agents/hand-over.ts'
import { CallError, type Handlers } from '../calls.ts'
import { CancellableCalls } from '../cancellable-calls.ts'
import { continueElsewhere, planHandOver } from '../hand-over/continue-elsewhere.ts'
import type { Services } from '../services.ts'
import { conversationWithId } from './history-handlers.ts'
import { specOrRefusal } from './pane-handlers.ts'

export function handOverHandlers(services: Services): Handlers<keyof typeof handOverCalls> {
  const { agents, run, workbench } = services
  const starts = new CancellableCalls()
  return {
    'hand-over.plan': ({ conversation, measures }) => planHandOver(services, conversation, measures),
    'hand-over.start': ({ conversation, spec, prompt, workspaceId, requestId }, { signal }) =>
      starts.run(requestId, signal, (cancelled) =>
        continueElsewhere(
          services,
          {
            conversation,
            specAt: () => spec,
            prompt: prompt.trim() || null,
            otherWorkspace: async () => workspaceId,
            focus: true,
          },
          cancelled,
        ),
      ),
    'hand-over.cancel': ({ requestId }) =>
      starts.cancel(requestId, new CallError('cancelled', HAND_OVER_WORDS.cancelled)),
    async 'hand-over.start-by-id'({ id, agentId, home, prompt, cwd }, { signal }) {
      const spec = specOrRefusal(agents, agentId)
      if (home !== undefined && agentId !== spec.agent)
        throw new CallError('bad-input', 'A profile has its own account, so it takes no --home.')
      async function specAt({ host }: StartPlace): Promise<AgentSpec> {
        if (home === undefined) return spec
        const account = run.hosts.locate(home)
        if (account.host.id !== host.id)
          throw new Error(`${home} and the conversation's folder are on different systems.`)
        return agents.onAccount(spec.agent, account.path, host)
      }
      const conversation = await conversationWithId(services, id)
      const otherWorkspace = async (): Promise<string> =>
        (workbench.workspaceHolding(cwd) ?? (await workbench.openFolder(cwd, false))).id
      return continueElsewhere(
        services,
        { conversation, specAt, prompt: prompt.trim() || null, otherWorkspace, focus: false },
        signal,
      )
    },
  }
}
