import { lazy, type ReactNode, type RefObject, Suspense, useEffect } from 'react'
import type { AgentStatus } from '../../shared/agent-status.ts'
import type { LastExchange, OverviewRow } from '../../shared/overview.ts'
import { OVERVIEW_WORDS as WORDS } from '../../shared/words/overview.ts'
import { fullName, notRunningText, STATE_REMARKS } from '../../shared/words/panes.ts'
import { withPictures } from '../../shared/words/review.ts'
import { act } from '../bridge.ts'
import { showView } from '../panes/open-pane.ts'
import { closeDialog, useApp, useChanges, usePage } from '../store.ts'
import { goToPane } from '../terminal/terminals.ts'
import { Button } from '../ui/Button.tsx'
import { ChangedFiles } from './ChangedFiles.tsx'
import { useReply } from './replies.ts'
import { ReplyForm } from './ReplyForm.tsx'
import { useExchange } from './use-exchange.ts'

const Markdown = lazy(async () => ({ default: (await import('../ui/Markdown.tsx')).Markdown }))

/** An answer that was shown for less than this has only been passed on the way to another. */
const READ_MS = 600

/** Closes the Overview, and goes to an agent's pane or to its workspace's changes, if that is there. */
export function leaveFor({ pane: { id, workspaceId }, isClosed }: OverviewRow, place: 'pane' | 'changes'): void {
  if (place === 'pane' ? isClosed : !useApp.getState().changes.some((summary) => summary.id === workspaceId)) return
  // Before the Overview closes, or the tab that it covers would count as seen.
  goToPane(id)
  if (place === 'changes') showView(workspaceId, { kind: 'changes' }, isClosed ? undefined : id)
  closeDialog()
}

interface Props {
  row: OverviewRow
  bodyRef: RefObject<HTMLElement | null>
  fieldRef: RefObject<HTMLTextAreaElement | null>
}

export function AgentDetail({ row, bodyRef, fieldRef }: Props): ReactNode {
  const { pane, isClosed } = row
  const { id: paneId, workspaceId, phase } = pane
  const workspace = useApp(({ workspaces }) => workspaces.find(({ id }) => id === workspaceId))
  const changes = useChanges(workspaceId)
  // A refusal may be for a dialog that no status has told of.
  const isRefused = useReply(paneId).stage === 'failed'
  const exchange = useExchange(pane, isRefused)
  // A question and the start of an answer are at the top.
  const newsAt = pane.agent.state === 'working' ? null : pane.since
  useEffect(
    () => void ((newsAt !== null || isRefused) && bodyRef.current?.scrollTo(0, 0)),
    [bodyRef, newsAt, isRefused],
  )
  const isRead = exchange !== null
  useEffect(() => {
    if (!isRead) return undefined
    let isSeen = false
    const timer = setTimeout(() => {
      isSeen = true
      act('overview.show', { paneIds: [paneId] })
    }, READ_MS)
    return () => {
      clearTimeout(timer)
      // When the Overview closes, it has the last word.
      if (isSeen && usePage.getState().dialog?.kind === 'overview') act('overview.show', { paneIds: [] })
    }
  }, [paneId, isRead])
  const isRunning = ['running', 'starting', 'restoring', 'ending'].includes(phase.kind)
  return (
    <div className="overview-detail column">
      <div className="overview-heading row">
        <div className="grow">
          <h3 className="truncate selectable" title={fullName(pane)}>
            {fullName(pane)}
          </h3>
          <p className="truncate muted selectable">{[changes?.branch, workspace?.path].filter(Boolean).join(' · ')}</p>
        </div>
        {changes && (
          <Button title="Shift+Enter" onClick={() => leaveFor(row, 'changes')}>
            Changes
          </Button>
        )}
        <Button title="Enter" disabled={isClosed} onClick={() => leaveFor(row, 'pane')}>
          Go to pane
        </Button>
      </div>
      <article ref={bodyRef} className="overview-body stack" aria-label="Last turn" aria-busy={!isRead} tabIndex={0}>
        {(isClosed || !isRunning) && (
          <p className="toned selectable" data-tone="warning">
            {isClosed ? WORDS.closed : notRunningText(phase, 'Its pane says why.')}
          </p>
        )}
        {exchange && <Exchange {...exchange} agent={pane.agent} />}
        {changes && <ChangedFiles summary={changes} />}
      </article>
      <ReplyForm pane={pane} fieldRef={fieldRef} />
    </div>
  )
}

function Exchange({ prompt, answer, dialog, screen, action, agent }: LastExchange & { agent: AgentStatus }): ReactNode {
  const { state, message } = agent
  // The message of a turn that is done is the start of its answer.
  const line = state === 'done' ? null : message
  const isAsking = dialog !== null || state === 'needs-you'
  return (
    <>
      {isAsking && (
        <div className="overview-question stack close" data-testid="overview-question">
          {state === 'needs-you' && <strong className="selectable">{line ?? STATE_REMARKS[state]}</strong>}
          {dialog && <pre>{dialog}</pre>}
          {dialog !== null && <p className="muted">{WORDS.answerInPane}</p>}
        </div>
      )}
      {line && state !== 'needs-you' && line !== answer && (
        <p className="toned selectable" data-tone={state === 'failed' ? 'error' : undefined}>
          {line}
        </p>
      )}
      {prompt && (
        <p className="overview-prompt selectable" title={prompt}>
          <strong>You: </strong>
          {withPictures(prompt)}
        </p>
      )}
      {answer && (
        <div data-testid="overview-answer">
          <Suspense>
            <Markdown text={answer} />
          </Suspense>
        </div>
      )}
      {action && <pre className="muted">{withPictures(WORDS.action(action))}</pre>}
      {screen && <pre className="muted">{screen}</pre>}
      {!(isAsking || line || answer || action || screen) && (
        <p className="muted">{state ? STATE_REMARKS[state] : WORDS.nothingSaid}</p>
      )}
    </>
  )
}
