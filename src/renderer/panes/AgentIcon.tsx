import { Bot } from 'lucide-react'
import type { ReactNode } from 'react'

/** The icon that an agent's adapter draws, or a robot for one that has none. */
export function AgentIcon({ path, size = 14 }: { path: string | null; size?: number }): ReactNode {
  if (path === null) return <Bot size={size} className="muted" />
  return (
    <svg className="agent-icon muted" width={size} height={size} viewBox="0 0 24 24" aria-hidden>
      <path d={path} />
    </svg>
  )
}
