import { Bot, Icon } from 'lucide-react'
import type { ReactNode } from 'react'

/** The icon that an agent's adapter draws, or a robot for one that has none. */
export function AgentIcon({ path, size = 14 }: { path: string | null; size?: number }): ReactNode {
  if (path === null) return <Bot size={size} className="muted" />
  return <Icon iconNode={[['path', { d: path, key: 'path' }]]} size={size} className="muted" />
}
