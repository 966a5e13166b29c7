import type { historyCalls } from '../../../shared/calls/history-calls.ts'
import type { ConversationRef } from '../../../shared/conversations.ts'
import type { Handlers } from '../calls.ts'
import { Resumer } from '../resume/resumer.ts'
import type { Services } from '../services.ts'

export function historyHandlers(services: Services): Handlers<keyof typeof historyCalls> {
  const { agents, history } = services
  const resumer = new Resumer(services)
  return {
    'history.search': (request) => history.search(request),
    'history.transcript': (request) => history.transcript(request),
    'history.projects': () => history.projects(),
    'history.refresh': () => history.refresh(),
    'history.agents': () => Object.fromEntries(agents.readers.map(({ agent, label }) => [agent, label])),
    'history.resume': (request, { signal }) => resumer.resume({ ...request, focus: true }, signal),
    async 'history.resume-by-id'({ id, folder }, { signal }) {
      const conversation = await conversationWithId(services, id)
      return resumer.resume({ conversation, folder, focus: false }, signal)
    },
  }
}

/** A pane's conversation needs no index, which the user may have turned off. */
export async function conversationWithId({ history, workbench }: Services, id: string): Promise<ConversationRef> {
  const inPane = workbench.panes.find(({ view }) => view.conversation?.id === id)?.view.conversation
  return inPane ?? (await history.find(id)).conversation
}
