import type { ReactNode } from 'react'
import { codexBannerIn, type DiagnosisView } from '../../shared/codex/panes.ts'
import type { Banner, PaneView } from '../../shared/panes.ts'
import { USAGE_LIMIT_ADVICE, usageLimitText } from '../../shared/codex/words/homes.ts'
import { backupWarning, isSupervised } from '../../shared/codex/words/index-notices.ts'
import { type Notice, SAFE } from '../../shared/codex/words/notice.ts'
import { CODEX_PANE_WORDS } from '../../shared/codex/words/panes.ts'
import { STAND_BY } from '../../shared/codex/words/stand-by.ts'
import { act } from '../bridge.ts'
import { runCommand } from '../commands/run-command.ts'
import { FailureNotice, IndexNotice } from './IndexNotice.tsx'
import { NoticeBox } from '../notices/NoticeBox.tsx'
import { Button } from '../ui/Button.tsx'
import { actOnCodex, openCodexNow } from './open-codex.ts'
import { StandByBanner } from './StandByBanner.tsx'

export function CodexBannerView({ pane, banner: sent }: { pane: PaneView; banner: Banner }): ReactNode {
  const banner = codexBannerIn(sent)
  if (!banner) return null
  if (banner.kind === 'stand-by') return <StandByBanner pane={pane} {...banner} />
  if (banner.kind !== 'usage-limit') return <DiagnosisBanner key={banner.kind} paneId={pane.id} diagnosis={banner} />
  const words = { headline: usageLimitText(banner), advice: USAGE_LIMIT_ADVICE }
  return (
    <NoticeBox form="banner" kind={banner.kind} tone="warning" {...words}>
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
      <NoticeBox {...look} kind="rebuilt" tone="warning" {...words}>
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
