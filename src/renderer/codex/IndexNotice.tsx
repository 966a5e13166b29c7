import type { ReactNode } from 'react'
import type { IndexStatus, Progress } from '../../shared/codex/index-status.ts'
import type { Failure } from '../../shared/codex/start-failures.ts'
import { failureNotice } from '../../shared/codex/words/failure-notices.ts'
import { supervisorText } from '../../shared/codex/words/homes.ts'
import { configWarning, indexNotice } from '../../shared/codex/words/index-notices.ts'
import { ACTION_LABELS, type Notice, type NoticeAction, sentences } from '../../shared/codex/words/notice.ts'
import { fractionDone, progressText, stateText } from '../../shared/codex/words/progress.ts'
import { act, call, showError } from '../bridge.ts'
import { NoticeBox, type NoticeFrame } from '../notices/NoticeBox.tsx'
import { useApp } from '../store.ts'
import { Button } from '../ui/Button.tsx'
import { useNow } from '../ui/use-now.ts'

interface IndexProps extends NoticeFrame {
  index: IndexStatus
  /** What this place adds to the advice. */
  remark?: (notice: Notice) => string | false
  /** For a home that Tender must not act on yet. */
  readOnly?: boolean
  children?: ReactNode
}

export function IndexNotice({ index, remark, readOnly, children, ...frame }: IndexProps): ReactNode {
  const notice = indexNotice(index, useNow(index.verdict.state !== 'ready'))
  const { key, failure, configProblem, verdict } = index
  const advice = sentences(notice.advice, remark?.(notice), configProblem && configWarning(configProblem))
  return (
    <NoticeBox
      {...frame}
      {...notice}
      advice={advice}
      isOver={notice.kind === 'ready' && !configProblem && frame.form === 'banner'}
      body={notice.tone !== 'error' && index.progress && <ProgressBar progress={index.progress} />}
      details={detailsOf(index)}
    >
      {notice.kind === 'gave-up' && (
        <pre className="notice-cause">{failure?.detail.split('\n').slice(-4).join('\n')}</pre>
      )}
      <Actions
        actions={readOnly ? [] : notice.actions}
        path={failure?.paths[0] ?? verdict.database ?? index.sqliteHome}
        onIndex={(action) => act('index.act', { key, action })}
      />
      {children}
    </NoticeBox>
  )
}

function ProgressBar({ progress }: { progress: Progress }): ReactNode {
  if (progress.filesTotal === 0) return null
  return (
    <div className="notice-progress">
      <progress aria-label="Indexed" value={fractionDone(progress)} />
      <span className="muted">{progressText(progress)}</span>
    </div>
  )
}

interface FailureProps extends NoticeFrame {
  failure: Failure
  remark?: string
  /** Without it there is no Retry. */
  onRetry?: () => void
  /** More buttons. */
  children?: ReactNode
}

/** A failure that no supervisor is dealing with. */
export function FailureNotice({ failure, remark, onRetry, children, ...frame }: FailureProps): ReactNode {
  const notice = failureNotice(failure)
  // Only a supervisor can rebuild, and a retry leads to its notice.
  const actions = notice.actions
    .map((action) => (action === 'rebuild' ? 'retry' : action))
    .filter((action) => action !== 'retry' || onRetry)
  // Tender's own one-line causes belong in the open. Codex's output is for Details.
  const cause =
    ['codex-missing', 'config', 'unreadable'].includes(failure.kind) && !failure.detail.includes('\n') && failure.detail
  return (
    <NoticeBox {...frame} {...notice} advice={sentences(cause, notice.advice, remark)} details={failure.detail}>
      <Actions actions={actions} path={failure.paths[0] ?? ''} onIndex={() => onRetry?.()} />
      {children}
    </NoticeBox>
  )
}

interface ActionsProps {
  actions: NoticeAction[]
  path: string
  onIndex(action: Exclude<NoticeAction, 'reveal' | 'pick-codex'>): void
}

function Actions({ actions, path, onIndex }: ActionsProps): ReactNode {
  const perform = (action: NoticeAction): void => {
    if (action === 'reveal') act('app.reveal', { path })
    else if (action === 'pick-codex') void pickCodex().catch(showError)
    else onIndex(action)
  }
  return actions.map((action, at) => (
    <Button key={action} variant={at === 0 ? 'primary' : undefined} onClick={() => perform(action)}>
      {ACTION_LABELS[action]}
    </Button>
  ))
}

function detailsOf({ home, sqliteHome, verdict, supervisor, failure }: IndexStatus): string {
  const lines = [
    `Home        ${home}`,
    `Database    ${verdict.database ?? `none in ${sqliteHome}`}`,
    `State       ${stateText(verdict.state)}`,
    'leaseExpiresAt' in verdict && `Free from   ${new Date(verdict.leaseExpiresAt).toLocaleString()}`,
    supervisor && `Supervisor  ${supervisorText({ supervisor })}`,
    failure && `\n${failure.detail}`,
  ]
  return lines.filter(Boolean).join('\n')
}

async function pickCodex(): Promise<void> {
  const codexPath = await call('app.choose', { what: 'file' })
  if (codexPath) await call('app.save-settings', { ...useApp.getState().settings, codexPath })
}
