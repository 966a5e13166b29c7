import type { ReactNode } from 'react'
import type { DiagnosisView, PanePhase, PaneView } from '../../shared/panes.ts'
import { countdown } from '../../shared/words/figures.ts'
import { backupWarning, indexSummary, isSupervised } from '../../shared/words/index-notices.ts'
import { type Notice, SAFE } from '../../shared/words/notice.ts'
import { exitText, PANE_WORDS } from '../../shared/words/panes.ts'
import { STAND_BY } from '../../shared/words/stand-by.ts'
import { act } from '../bridge.ts'
import { runCommand } from '../commands/run-command.ts'
import { Button } from '../ui/Button.tsx'
import { useNow } from '../ui/use-now.ts'
import { FailureNotice, IndexNotice } from './IndexNotice.tsx'
import { NoticeBox } from './NoticeBox.tsx'

/** Covers the terminal of a pane that has not started. */
export function PaneCard({ pane }: { pane: PaneView }): ReactNode {
  const card = cardFor(pane.id, pane.phase)
  return card && <div className="card-stage">{card}</div>
}

function cardFor(paneId: string, phase: PanePhase): ReactNode {
  switch (phase.kind) {
    case 'waiting': {
      const { index } = phase
      const canStandBy = index.failure?.kind !== 'codex-missing' && (index.verdict.state !== 'ready' || index.failure)
      return (
        <IndexNotice form="card" index={index} remark={({ tone }) => tone === 'info' && PANE_WORDS.startsWhenDone}>
          {canStandBy && (
            <Button
              look={index.failure ? undefined : 'primary'}
              data-testid="start-now"
              title={STAND_BY.differences}
              onClick={() => act('pane.start-now', { paneId })}
            >
              {STAND_BY.start}
            </Button>
          )}
          <Button onClick={() => runCommand('new-shell')}>Open a shell</Button>
        </IndexNotice>
      )
    }
    case 'handing-back':
      return <NoticeBox form="card" kind={phase.kind} tone="info" headline={PANE_WORDS.handingBack} advice="" />
    case 'failed':
      return <FailedStart paneId={paneId} {...phase} />
    case 'not-started':
      return (
        <NoticeBox form="card" kind={phase.kind} tone="error" headline={PANE_WORDS.notStarted} advice={phase.cause}>
          <Button look="primary" onClick={() => act('pane.restart', { paneId })}>
            Retry
          </Button>
          <Button onClick={() => act('pane.close', { paneId })}>Close</Button>
        </NoticeBox>
      )
    default:
      return null
  }
}

function FailedStart({ paneId, failure, retryAt }: PanePhase & { kind: 'failed'; paneId: string }): ReactNode {
  const now = useNow(retryAt !== null)
  const remark = retryAt === null ? undefined : `Trying again in ${countdown(retryAt - now)}.`
  return <FailureNotice form="card" failure={failure} remark={remark} onRetry={() => act('pane.restart', { paneId })} />
}

/** Lie above a terminal that is in use. */
export function PaneBanners({ pane }: { pane: PaneView }): ReactNode {
  const { id, standBy, diagnosis, phase } = pane
  if (phase.kind !== 'running' && phase.kind !== 'exited') return null
  return (
    <>
      {standBy && <StandByBanner paneId={id} {...standBy} />}
      {diagnosis && <DiagnosisBanner paneId={id} diagnosis={diagnosis} />}
    </>
  )
}

function StandByBanner({ paneId, index, canMove }: NonNullable<PaneView['standBy']> & { paneId: string }): ReactNode {
  const now = useNow(!canMove)
  const advice = `${STAND_BY.differences} Index: ${indexSummary(index, now)}.`
  if (!canMove) return <NoticeBox form="banner" kind="stand-by" tone="info" headline={STAND_BY.label} advice={advice} />
  return (
    <NoticeBox form="banner" kind="move-over" tone="good" headline={STAND_BY.indexIsBack} advice="">
      <Button look="primary" onClick={() => act('pane.restart', { paneId })}>
        {STAND_BY.moveOver}
      </Button>
    </NoticeBox>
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
  const { index } = diagnosis
  const offer = isSupervised(index) || index.failure || index.verdict.state === 'ready' ? 'none' : diagnosis.offer
  const remark = ({ kind, tone }: Notice): string | false => {
    if (offer !== 'none')
      return `${index.home}: ${offer === 'supervise' ? PANE_WORDS.unknownHome : PANE_WORDS.unknownIndex}`
    return kind === 'ready' ? PANE_WORDS.runAgain : tone === 'info' && PANE_WORDS.notDamaged
  }
  return (
    <IndexNotice {...look} index={index} remark={remark} readOnly={diagnosis.offer === 'add-home'}>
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
