import { type ReactNode, useEffect } from 'react'
import type { QuitWait } from '../../shared/quit.ts'
import { countdown } from '../../shared/words/figures.ts'
import { QUIT_WORDS } from '../../shared/words/quit.ts'
import { act } from '../bridge.ts'
import { PaneRow } from '../notices/PaneRow.tsx'
import { uncoverPanes } from '../notices/uncover.ts'
import { useApp } from '../store.ts'
import { Button } from '../ui/Button.tsx'
import { useNow } from '../ui/use-now.ts'

/** Names what "Quit when done" waits for. It is no dialog, since the user may have come back to answer an agent. */
export function QuitWaitNotice(): ReactNode {
  const quit = useApp((state) => state.quit)
  return quit.kind === 'finishing-work' && <Wait {...quit} />
}

function Wait({ questionId, awaited, quitsAt }: QuitWait): ReactNode {
  const now = useNow(quitsAt !== null)
  useEffect(uncoverPanes, [])
  const tone = quitsAt !== null || awaited.some(({ needsUser }) => needsUser) ? 'warning' : 'info'
  return (
    <div className="message stack close" data-tone={tone} data-testid="quit-wait">
      <div className="row">
        <span className="dot" />
        {/* A screen reader would read out each second. */}
        <p className="grow" aria-live={quitsAt === null ? undefined : 'off'}>
          {quitsAt === null ? `${QUIT_WORDS.waiting}:` : QUIT_WORDS.leftAlone(countdown(quitsAt - now))}
        </p>
        <Button data-once onClick={() => act('quit.request', undefined)}>
          Quit…
        </Button>
        <Button onClick={() => act('quit.answer', { questionId, choice: 'cancel', stopDetached: false })}>
          Do not quit
        </Button>
      </div>
      {awaited.length > 0 && (
        <ul className="pane-rows" aria-label="What Tender waits for" tabIndex={0}>
          {awaited.map(({ subject, paneId, name, workspaceName, cost, needsUser }) => (
            <PaneRow key={subject} paneId={paneId} name={name} isProblem={needsUser}>
              In {workspaceName}. {cost}
            </PaneRow>
          ))}
        </ul>
      )}
    </div>
  )
}
