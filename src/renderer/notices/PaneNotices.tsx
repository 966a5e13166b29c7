import type { ReactNode } from 'react'
import type { DiagnosisView, PaneView } from '../../shared/panes.ts'
import { backupWarning, isSupervised } from '../../shared/words/index-notices.ts'
import { type Notice, SAFE } from '../../shared/words/notice.ts'
import { exitText, PANE_WORDS } from '../../shared/words/panes.ts'
import { STAND_BY } from '../../shared/words/stand-by.ts'
import { act } from '../bridge.ts'
import { runCommand } from '../commands/run-command.ts'
import { Button } from '../ui/Button.tsx'
import { FailureNotice, IndexNotice } from './IndexNotice.tsx'
import { NoticeBox } from './NoticeBox.tsx'
import { StandByBanner } from '../codex/StandByBanner.tsx'

/** Lie above a terminal that is in use. */
export function PaneBanners({ pane }: { pane: PaneView }): ReactNode {
  const { id, standBy, diagnosis, phase } = pane
  if (phase.kind !== 'running' && phase.kind !== 'exited') return null
  return (
    <>
      {standBy && <StandByBanner pane={pane} {...standBy} />}
      {diagnosis && <DiagnosisBanner paneId={id} diagnosis={diagnosis} />}
    </>
  )
}

function DiagnosisBanner({ paneId, diagnosis }: { paneId: string; diagnosis: DiagnosisView }): ReactNode {
  const look = { form: 'banner', onDismiss: () => act('pane.dismiss-diagnosis', { paneId }) } as const
  if (diagnosis.kind === 'failure') return <FailureNotice {...look} failure={diagnosis.failure} />
  if (diagnosis.kind === 'rebuilt') {
    return (
      <NoticeBox
        {...look}
        kind="rebuilt"
        tone="warning"
        headline={`Codex rebuilt its index. ${SAFE}`}
        advice={backupWarning(diagnosis.backup)}
      >
        <Button onClick={() => act('app.reveal', { path: diagnosis.backup })}>Show in folder</Button>
      </NoticeBox>
    )
  }
  const { index, homeId } = diagnosis
  const waits = index.verdict.state !== 'ready' && index.failure?.kind !== 'codex-missing'
  const offer = isSupervised(index) || index.failure || index.verdict.state === 'ready' ? 'none' : diagnosis.offer
  const remark = ({ kind, tone }: Notice): string | false => {
    if (offer !== 'none')
      return `${index.home}: ${offer === 'supervise' ? PANE_WORDS.unknownHome : PANE_WORDS.unknownIndex}`
    return kind === 'ready' ? PANE_WORDS.runAgain : tone === 'info' && PANE_WORDS.notDamaged
  }
  return (
    <IndexNotice {...look} index={index} remark={remark} readOnly={diagnosis.offer === 'add-home'}>
      {homeId && waits && !index.pinnedBy && (
        <Button
          look={index.failure ? undefined : 'primary'}
          title={STAND_BY.differences}
          onClick={() => act('pane.open', { spec: { kind: 'codex', homeId, start: 'new' }, now: true })}
        >
          {PANE_WORDS.openCodexNow}
        </Button>
      )}
      {offer === 'supervise' && (
        <Button look="primary" onClick={() => act('index.act', { key: index.key, action: 'retry' })}>
          Recover this home
        </Button>
      )}
      {offer === 'add-home' && <Button onClick={() => runCommand('homes')}>Codex homes…</Button>}
    </IndexNotice>
  )
}

/** Below the last output of a program that has ended. */
export function PaneEnding({ pane: { id: paneId, phase } }: { pane: PaneView }): ReactNode {
  if (phase.kind !== 'exited' && phase.kind !== 'dormant') return null
  return (
    <div className="pane-ending row" data-testid="pane-notice" data-kind={phase.kind}>
      <span className="dot" data-tone={phase.kind === 'exited' && phase.exit.code !== 0 ? 'error' : 'quiet'} />
      <span role="alert" className="grow">
        {phase.kind === 'exited' ? exitText(phase) : PANE_WORDS.dormant}
      </span>
      <Button onClick={() => act('pane.restart', { paneId })}>Restart</Button>
      <Button look="quiet" onClick={() => act('pane.close', { paneId })}>
        Close
      </Button>
    </div>
  )
}
