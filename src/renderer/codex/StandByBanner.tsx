import { type ReactNode, useState } from 'react'
import type { CodexBanner } from '../../shared/codex/panes.ts'
import type { PaneView } from '../../shared/panes.ts'
import { indexSummary } from '../../shared/codex/words/index-notices.ts'
import { ENDING_COSTS } from '../../shared/words/ending.ts'
import { STAND_BY } from '../../shared/codex/words/stand-by.ts'
import { call, showError } from '../bridge.ts'
import { endPanes } from '../panes/end-panes.ts'
import { mayHoldDraft } from './codex-draft.ts'
import { terminalOf } from '../terminal/terminals.ts'
import { Button } from '../ui/Button.tsx'
import { useNow } from '../ui/use-now.ts'
import { NoticeBox } from '../notices/NoticeBox.tsx'
import { openCodexNow } from './open-codex.ts'

type Props = CodexBanner & { kind: 'stand-by'; pane: PaneView }

export function StandByBanner({ pane, index, canMove }: Props): ReactNode {
  const now = useNow(!canMove)
  if (canMove) return <MoveOver pane={pane} />
  const advice = `${STAND_BY.differences} Index: ${indexSummary(index, now)}. ${STAND_BY.shortList}`
  const { spec } = pane
  return (
    <NoticeBox form="banner" kind="stand-by" tone="info" headline={STAND_BY.label} advice={advice}>
      {spec.kind === 'agent' && (
        <Button data-once onClick={() => openCodexNow(String(spec.options.homeId), 'pick')}>
          {STAND_BY.pickEarlier}
        </Button>
      )}
    </NoticeBox>
  )
}

/**
 * Offers to move the pane to the real index. Moving over restarts Codex, so it asks first if that would end a turn or
 * drop a draft.
 */
function MoveOver({ pane: { id: paneId } }: { pane: PaneView }): ReactNode {
  const [asked, setAsked] = useState<{ costs: string[]; agreed: string[] } | null>(null)
  const ask = async (): Promise<void> => {
    const atStake = await call('pane.ask-to-restart', { paneId })
    const costs = atStake.map(({ cost }) => cost)
    if (mayHoldDraft(paneId)) costs.push(ENDING_COSTS.draft)
    if (costs.length > 0) setAsked({ costs, agreed: atStake.map(({ id }) => id) })
    else endPanes('restart', [paneId])
  }
  const stay = (): void => {
    setAsked(null)
    terminalOf(paneId)?.xterm.focus()
  }
  const warning = asked && ['Moving over restarts Codex.', ...asked.costs].join(' ')
  return (
    <NoticeBox
      form="banner"
      kind="move-over"
      tone={warning ? 'warning' : 'good'}
      headline={warning ?? STAND_BY.indexIsBack}
      advice={asked ? '' : STAND_BY.shortListUntilMoved}
    >
      {asked ? (
        <>
          <Button variant="danger" onClick={() => endPanes('restart', [paneId], asked.agreed)}>
            Move over anyway
          </Button>
          <Button autoFocus onClick={stay}>
            Not now
          </Button>
        </>
      ) : (
        <Button variant="primary" onClick={() => void ask().catch(showError)}>
          {STAND_BY.moveOver}
        </Button>
      )}
    </NoticeBox>
  )
}
