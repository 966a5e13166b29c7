import type { ReactNode } from 'react'
import { mostUrgentBanner } from '../../shared/most-urgent-banner.ts'
import type { Banner, PaneView } from '../../shared/panes.ts'
import { AGENT_WORDS } from '../../shared/words/agents.ts'
import { exitText, PANE_WORDS } from '../../shared/words/panes.ts'
import { agentViews } from '../agent-views.ts'
import { act } from '../bridge.ts'
import { endPanes } from '../panes/end-panes.ts'
import { useApp } from '../store.ts'
import { Button } from '../ui/Button.tsx'
import { ContinuationBanner } from './ContinuationBanner.tsx'
import { LimitBanner } from './LimitOffers.tsx'
import { NoticeBox } from './NoticeBox.tsx'

/** The notice above a terminal that is in use. */
export function PaneBanners({ pane }: { pane: PaneView }): ReactNode {
  const continuation = useApp(({ continuations }) =>
    continuations.find(({ paneId, cause }) => paneId === pane.id && cause === 'limit'),
  )
  if (!['running', 'ending', 'exited'].includes(pane.phase.kind) && pane.spec.kind !== 'set-up') return null
  const banner = mostUrgentBanner(pane.banners)
  const isBlocking = banner?.kind === 'agent' && banner.urgency === 'blocking'
  if (continuation && !isBlocking) return <ContinuationBanner pane={pane} continuation={continuation} />
  if (banner) return <BannerView key={banner.kind} pane={pane} banner={banner} />
  // An agent with views of its own has its own banner for this, in its own panes.
  const hasOwn = pane.spec.kind === 'agent' && agentViews.has(pane.spec.agent)
  const { conversation, agent, since } = pane
  // At a usage limit, some agents end the turn, some ask what to do, and some keep trying and say why.
  const mayBeAtLimit =
    agent.state === 'failed' || agent.state === 'needs-you' || (agent.state === 'working' && agent.message !== null)
  return (
    !hasOwn &&
    conversation &&
    mayBeAtLimit && <LimitBanner key={`${since} ${agent.message}`} paneId={pane.id} conversation={conversation} />
  )
}

function BannerView({ pane, banner }: { pane: PaneView; banner: Banner }): ReactNode {
  const acting = (type: 'dismiss-note' | 'accept-offer' | 'dismiss-offer' | 'go-on') => () =>
    act('pane.act', { paneId: pane.id, action: { type } })
  if (banner.kind === 'note')
    return <NoticeBox form="banner" tone="warning" {...banner} onDismiss={acting('dismiss-note')} />
  if (banner.kind === 'set-up-failed') {
    return (
      pane.phase.kind !== 'restoring' && (
        <NoticeBox
          form="banner"
          kind={banner.kind}
          tone="warning"
          headline={PANE_WORDS.setUpFailed}
          advice={banner.hasAgent ? PANE_WORDS.agentWaits : ''}
        >
          <Button onClick={acting('go-on')}>{banner.hasAgent ? 'Start the agent anyway' : 'Go on anyway'}</Button>
        </NoticeBox>
      )
    )
  }
  if (banner.kind === 'agent') {
    const views = agentViews.get(banner.agent)
    return views && <views.Banner pane={pane} banner={banner} />
  }
  return (
    <NoticeBox
      form="banner"
      kind={banner.kind}
      tone={banner.missing ? 'warning' : 'info'}
      headline={AGENT_WORDS.resumeOffer(banner.label)}
      advice={[banner.command, ...(banner.missing ? [banner.missing, AGENT_WORDS.asBefore] : [])].join('\n')}
      onDismiss={acting('dismiss-offer')}
    >
      <Button variant="primary" onClick={acting('accept-offer')}>
        Resume it
      </Button>
    </NoticeBox>
  )
}

/** Says how a program has ended, below its last output. */
export function PaneEnding({ pane: { id: paneId, phase } }: { pane: PaneView }): ReactNode {
  if (phase.kind !== 'exited' && phase.kind !== 'dormant') return null
  return (
    <div className="pane-ending row" data-testid="pane-notice" data-kind={phase.kind}>
      <span className="dot" data-tone={phase.kind === 'exited' && phase.exit.code !== 0 ? 'error' : 'quiet'} />
      <span role="alert" className="grow">
        {phase.kind === 'exited' ? exitText(phase) : PANE_WORDS.dormant}
      </span>
      <Button onClick={() => endPanes('restart', [paneId])}>Restart</Button>
      <Button variant="quiet" onClick={() => endPanes('close', [paneId])}>
        Close
      </Button>
    </div>
  )
}
