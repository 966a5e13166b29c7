import type { historyCalls } from '../../../shared/calls/history-calls.ts'
import type { Handlers } from '../calls.ts'
import type { Services } from '../services.ts'

export function historyHandlers({ history }: Services): Handlers<keyof typeof historyCalls> {
  return {
    'history.search': (request) => history.search(request),
    'history.transcript': (request) => history.transcript(request),
    'history.projects': () => history.projects(),
    'history.refresh': () => history.refresh(),
  }
}
