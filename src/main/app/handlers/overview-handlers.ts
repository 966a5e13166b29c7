import type { overviewCalls } from '../../../shared/calls/overview-calls.ts'
import { OVERVIEW_WORDS } from '../../../shared/words/overview.ts'
import { replyTo } from '../../panes/reply.ts'
import type { Handlers } from '../calls.ts'
import type { Services } from '../services.ts'
import { lastExchangeOf } from '../whole-message.ts'

export function overviewHandlers({ workbench, conversations }: Services): Handlers<keyof typeof overviewCalls> {
  const uncover = (): void => workbench.showInstead(null)
  return {
    'overview.show'({ paneIds }, { connection: { closed } }) {
      if (closed.aborted) return
      workbench.showInstead(paneIds)
      // A page that is loaded again starts without the Overview.
      closed.addEventListener('abort', uncover)
    },
    'overview.read'({ paneId }) {
      const pane = workbench.pane(paneId)
      return pane ? lastExchangeOf(pane, conversations) : null
    },
    'overview.reply'({ paneId, text }) {
      const pane = workbench.pane(paneId)
      if (!pane) throw new Error(OVERVIEW_WORDS.closed)
      return replyTo(pane, text)
    },
  }
}
