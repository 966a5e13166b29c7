import { type ReactNode, useEffect } from 'react'
import { allowanceText } from '../../../shared/codex/words/homes.ts'
import type { AgentSpec } from '../../../shared/panes.ts'
import { act } from '../../bridge.ts'
import { useApp } from '../../store.ts'

/** What a home's account has left. It asks Codex as it appears. */
export function HomeAllowance({ spec: { options } }: { spec: AgentSpec }): ReactNode {
  // A profile may name any home in its variables.
  const home = useApp(({ homes }) => (options.profile ? undefined : homes.find(({ id }) => id === options.homeId)))
  const homeId = home?.id
  useEffect(() => void (homeId && act('home.refresh-allowance', { homeId })), [homeId])
  const text = home && allowanceText(home)
  return text && <span className="muted"> · {text}</span>
}
