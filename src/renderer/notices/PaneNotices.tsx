import type { ReactNode } from 'react'
import type { PaneView } from '../../shared/panes.ts'
import { exitText, PANE_WORDS } from '../../shared/words/panes.ts'
import { act } from '../bridge.ts'
import { CodexBannerView } from '../codex/CodexBanner.tsx'
import { Button } from '../ui/Button.tsx'

/** The notices above a terminal that is in use. */
export function PaneBanners({ pane }: { pane: PaneView }): ReactNode {
  if (!['running', 'ending', 'exited'].includes(pane.phase.kind)) return null
  return pane.banners.map((banner) => <CodexBannerView key={banner.kind} pane={pane} banner={banner} />)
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
      <Button onClick={() => act('pane.restart', { paneId })}>Restart</Button>
      <Button look="quiet" onClick={() => act('pane.close', { paneId, force: true })}>
        Close
      </Button>
    </div>
  )
}
