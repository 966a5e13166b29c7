import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { act } from '../bridge.ts'
import { useApp } from '../store.ts'
import { goToPane } from '../terminal/terminals.ts'
import { Button, IconButton } from '../ui/Button.tsx'

/** Names the turns and tasks that the last quit or crash cut short. */
export function InterruptedNotice(): ReactNode {
  const { turns, tasks } = useApp((state) => state.interrupted)
  if (turns.length + tasks.length === 0) return null
  return (
    <div className="message row" data-tone="warning" data-testid="interrupted">
      <span className="dot" />
      <div className="interrupted stack close grow">
        <p>Tender's last run ended in the middle of some work.</p>
        {turns.length > 0 && (
          <div className="row wrap">
            <span className="muted">{turns.length === 1 ? 'Turn cut short:' : 'Turns cut short:'}</span>
            {turns.map(({ paneId, name }) => (
              <Button key={paneId} title={name} onClick={() => goToPane(paneId)}>
                <span className="truncate">{name}</span>
              </Button>
            ))}
          </div>
        )}
        {tasks.length > 0 && (
          <div className="row wrap">
            <span className="muted selectable">Stopped: {tasks.map(({ name }) => name).join(', ')}</span>
            <Button onClick={() => act('interrupted.restart-tasks', undefined)}>
              {tasks.length === 1 ? 'Start the task again' : 'Start the tasks again'}
            </Button>
          </div>
        )}
      </div>
      <IconButton icon={X} label="Dismiss" onClick={() => act('interrupted.dismiss', undefined)} />
    </div>
  )
}
