import { type ReactNode, useState } from 'react'
import { type CodexBanner, codexBannerIn, type DiagnosisView } from '../../shared/codex/panes.ts'
import { USAGE_LIMIT_ADVICE, usageLimitText } from '../../shared/codex/words/homes.ts'
import { backupWarning, indexSummary, isSupervised } from '../../shared/codex/words/index-notices.ts'
import { type Notice, SAFE } from '../../shared/codex/words/notice.ts'
import { CODEX_PANE_WORDS } from '../../shared/codex/words/panes.ts'
import { STAND_BY } from '../../shared/codex/words/stand-by.ts'
import type { Banner, PaneView } from '../../shared/panes.ts'
import { ENDING_COSTS } from '../../shared/words/ending.ts'
import { act, call, showError } from '../bridge.ts'
import { runCommand } from '../commands/run-command.ts'
import { LimitOffers } from '../notices/LimitOffers.tsx'
import { NoticeBox } from '../notices/NoticeBox.tsx'
import { endPanes } from '../panes/end-panes.ts'
import { terminalOf } from '../terminal/terminals.ts'
import { Button } from '../ui/Button.tsx'
import { useNow } from '../ui/use-now.ts'
import { mayHoldDraft } from './codex-draft.ts'
import { FailureNotice, IndexNotice } from './IndexNotice.tsx'
import { actOnCodex, openCodexNow } from './open-codex.ts'

export function CodexBannerView({ pane, banner: sent }: { pane: PaneView; banner: Banner }): ReactNode {
  const banner = codexBannerIn(sent)
  if (!banner) return null
  if (banner.kind === 'stand-by') return <StandByBanner pane={pane} {...banner} />
  if (banner.kind !== 'usage-limit') return <DiagnosisBanner key={banner.kind} paneId={pane.id} diagnosis={banner} />
  const words = { headline: usageLimitText(banner), advice: USAGE_LIMIT_ADVICE }
  return (
    <NoticeBox form="banner" kind={banner.kind} tone="warning" {...words}>
      {pane.conversation && <LimitOffers key={pane.since} paneId={pane.id} conversation={pane.conversation} />}
      <Button onClick={() => runCommand('homes')}>Codex homes…</Button>
    </NoticeBox>
  )
}

function DiagnosisBanner({ paneId, diagnosis }: { paneId: string; diagnosis: DiagnosisView }): ReactNode {
  const look = { form: 'banner', onDismiss: () => actOnCodex(paneId, { type: 'dismiss-diagnosis' }) } as const
  if (diagnosis.kind === 'failure') return <FailureNotice {...look} failure={diagnosis.failure} />
  if (diagnosis.kind === 'rebuilt') {
    const words = { headline: `Codex rebuilt its index. ${SAFE}`, advice: backupWarning(diagnosis.backup) }
    return (
      <NoticeBox {...look} kind="rebuilt" tone="warning" isOver {...words}>
        <Button onClick={() => act('app.reveal', { path: diagnosis.backup })}>Show in folder</Button>
      </NoticeBox>
    )
  }
  const { index, homeId } = diagnosis
  const waits = index.verdict.state !== 'ready' && index.failure?.kind !== 'codex-missing'
  const offer = isSupervised(index) || index.failure || index.verdict.state === 'ready' ? 'none' : diagnosis.offer
  const remark = ({ kind, tone }: Notice): string | false => {
    if (offer !== 'none')
      return `${index.home}: ${offer === 'supervise' ? CODEX_PANE_WORDS.unknownHome : CODEX_PANE_WORDS.unknownIndex}`
    return kind === 'ready' ? CODEX_PANE_WORDS.runAgain : tone === 'info' && CODEX_PANE_WORDS.notDamaged
  }
  return (
    <IndexNotice {...look} index={index} remark={remark} readOnly={diagnosis.offer === 'add-home'}>
      {homeId && waits && !index.pinnedBy && (
        <Button
          variant={index.failure ? undefined : 'primary'}
          title={STAND_BY.differences}
          data-once
          onClick={() => openCodexNow(homeId)}
        >
          {CODEX_PANE_WORDS.openCodexNow}
        </Button>
      )}
      {offer === 'supervise' && (
        <Button variant="primary" onClick={() => act('index.act', { key: index.key, action: 'retry' })}>
          Recover this home
        </Button>
      )}
      {offer === 'add-home' && <Button onClick={() => runCommand('homes')}>Codex homes…</Button>}
    </IndexNotice>
  )
}

function StandByBanner({ pane, index, canMove }: CodexBanner & { kind: 'stand-by'; pane: PaneView }): ReactNode {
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
