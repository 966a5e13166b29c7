import { useEffect, useState } from 'react'
import { isInTurn } from '../../shared/agent-status.ts'
import { messageOf } from '../../shared/errors.ts'
import type { LastExchange } from '../../shared/overview.ts'
import type { PaneView } from '../../shared/panes.ts'
import { OVERVIEW_WORDS as WORDS } from '../../shared/words/overview.ts'
import { call } from '../bridge.ts'

/** A signal comes before the agent has saved its answer or drawn its dialog, so each is followed by some more reads. */
const AGAIN_MS = [300, 500, 1000, 3000]

/** A turn goes on, and one dialog leads to the next, with no new status. */
const IN_TURN_MS = 2000

/** The last turn of a pane's agent, kept up to date. Null until it has been read. A change of `cause` reads it again. */
export function useExchange({ id: paneId, agent, since, conversation }: PaneView, cause: unknown): LastExchange | null {
  const [exchange, setExchange] = useState<LastExchange | null>(null)
  const [{ state, message }, conversationId] = [agent, conversation?.id]
  useEffect(() => {
    let timer: number | undefined
    let isWanted = true
    const read = async (count: number): Promise<void> => {
      const next = await call('overview.read', { paneId }).catch((error: unknown): LastExchange => ({
        prompt: null,
        answer: WORDS.unreadable(messageOf(error)),
        dialog: null,
        screen: null,
        action: null,
      }))
      if (!isWanted || !next) return
      setExchange(next)
      const waitMs = AGAIN_MS[count] ?? (isInTurn(state) ? IN_TURN_MS : null)
      if (waitMs !== null) timer = window.setTimeout(() => void read(count + 1), waitMs)
    }
    void read(0)
    return () => {
      isWanted = false
      clearTimeout(timer)
    }
  }, [paneId, state, message, since, conversationId, cause])
  return exchange
}
