import { type ReactNode, useState } from 'react'
import type { CodexBanner } from '../../shared/codex-panes.ts'
import type { PaneView } from '../../shared/panes.ts'
import { indexSummary } from '../../shared/words/index-notices.ts'
import { moveOverWarning } from '../../shared/words/panes.ts'
import { STAND_BY } from '../../shared/words/stand-by.ts'
import { act } from '../bridge.ts'
import { terminalOf } from '../terminal/terminals.ts'
import { Button } from '../ui/Button.tsx'
import { useNow } from '../ui/use-now.ts'
import { NoticeBox } from '../notices/NoticeBox.tsx'

type Props = CodexBanner & { kind: 'stand-by'; pane: PaneView }

export function StandByBanner({ pane, index, canMove }: Props): ReactNode {
  const now = useNow(!canMove)
  if (canMove) return <MoveOver pane={pane} />
  const advice = `${STAND_BY.differences} Index: ${indexSummary(index, now)}.`
  return <NoticeBox form="banner" kind="stand-by" tone="info" headline={STAND_BY.label} advice={advice} />
}

/**
 * Offers to move the pane to the real index. Moving over restarts Codex, so it asks first if that would end a turn or
 * drop a draft.
 */
function MoveOver({ pane: { id: paneId, agent } }: { pane: PaneView }): ReactNode {
  const [warning, setWarning] = useState<string | null>(null)
  const move = (): void => act('pane.restart', { paneId })
  const ask = (): void => {
    const loss = moveOverWarning(agent.state, terminalOf(paneId)?.draft.mayExist ?? true)
    if (loss) setWarning(loss)
    else move()
  }
  const stay = (): void => {
    setWarning(null)
    terminalOf(paneId)?.xterm.focus()
  }
  return (
    <NoticeBox
      form="banner"
      kind="move-over"
      tone={warning ? 'warning' : 'good'}
      headline={warning ?? STAND_BY.indexIsBack}
      advice=""
    >
      {warning ? (
        <>
          <Button look="danger" onClick={move}>
            Move over anyway
          </Button>
          <Button autoFocus onClick={stay}>
            Not now
          </Button>
        </>
      ) : (
        <Button look="primary" onClick={ask}>
          {STAND_BY.moveOver}
        </Button>
      )}
    </NoticeBox>
  )
}
