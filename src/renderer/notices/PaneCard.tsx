import type { ReactNode } from 'react'
import type { PaneView } from '../../shared/panes.ts'
import { AGENT_WORDS } from '../../shared/words/agents.ts'
import { FOLDER_WORDS } from '../../shared/words/folders.ts'
import { PANE_WORDS } from '../../shared/words/panes.ts'
import { agentViews } from '../agent-views.ts'
import { act } from '../bridge.ts'
import { endPanes } from '../panes/end-panes.ts'
import { Button } from '../ui/Button.tsx'
import { NoticeBox } from './NoticeBox.tsx'

const FAILURES = {
  'not-started': PANE_WORDS.notStarted,
  broken: PANE_WORDS.broken,
  'not-resumed': PANE_WORDS.notResumed,
}

/** Covers the terminal of a pane that has not started. */
export function PaneCard({ pane }: { pane: PaneView }): ReactNode {
  if (pane.phase.kind === 'restoring') return <p className="pane-wait muted">{PANE_WORDS.restoring}</p>
  const card = cardFor(pane)
  return card && <div className="card-stage">{card}</div>
}

function cardFor(pane: PaneView): ReactNode {
  const { id: paneId, phase } = pane
  switch (phase.kind) {
    case 'restoring':
    case 'dormant':
    case 'starting':
    case 'running':
    case 'ending':
    case 'exited':
      return null
    case 'waiting-for-folder':
      return (
        <NoticeBox
          form="card"
          kind={phase.kind}
          tone="warning"
          headline={FOLDER_WORDS.waiting(phase.folder)}
          advice={FOLDER_WORDS.startsWhenItAnswers}
        >
          <Button onClick={() => endPanes('close', [paneId])}>Close</Button>
        </NoticeBox>
      )
    case 'options-missing':
      return (
        <NoticeBox
          form="card"
          kind={phase.kind}
          tone="warning"
          headline={AGENT_WORDS.optionsMissing}
          advice={[phase.cause, AGENT_WORDS.withoutThem, AGENT_WORDS.secretsInProfile].join('\n')}
        >
          <Button onClick={() => act('pane.act', { paneId, action: { type: 'go-on' } })}>Go on without</Button>
          <Button onClick={() => endPanes('close', [paneId])}>Close</Button>
        </NoticeBox>
      )
    case 'not-started':
    case 'broken':
    case 'not-resumed': {
      const kept = phase.kind === 'not-resumed' && phase.conversation && PANE_WORDS.keptConversation(phase.conversation)
      const advice = [phase.cause, kept].filter(Boolean).join('\n')
      return (
        <NoticeBox form="card" kind={phase.kind} tone="error" headline={FAILURES[phase.kind]} advice={advice}>
          <Button variant="primary" onClick={() => endPanes('restart', [paneId])}>
            Retry
          </Button>
          {phase.kind === 'not-resumed' && (
            <Button onClick={() => act('pane.act', { paneId, action: { type: 'start-anew' } })}>
              Start a new conversation
            </Button>
          )}
          <Button onClick={() => endPanes('close', [paneId])}>Close</Button>
        </NoticeBox>
      )
    }
    case 'agent': {
      const views = agentViews.get(phase.agent)
      return views && <views.Card pane={pane} />
    }
  }
}
