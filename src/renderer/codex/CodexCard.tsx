import type { ReactNode } from 'react'
import { comesBeforeNotice, matchingFinding } from '../../shared/codex/matching-finding.ts'
import { type CodexCard, codexCardIn } from '../../shared/codex/panes.ts'
import { CHECK_WORDS } from '../../shared/codex/words/checks.ts'
import { failureNotice } from '../../shared/codex/words/failure-notices.ts'
import { noStandByText } from '../../shared/codex/words/index-notices.ts'
import { ACTION_LABELS, type Notice, SAFE, sentences } from '../../shared/codex/words/notice.ts'
import { CODEX_PANE_WORDS } from '../../shared/codex/words/panes.ts'
import { CANNOT_RESUME, STAND_BY } from '../../shared/codex/words/stand-by.ts'
import type { PaneView } from '../../shared/panes.ts'
import { countdown } from '../../shared/words/figures.ts'
import { act } from '../bridge.ts'
import { runCommand } from '../commands/run-command.ts'
import { NoticeBox } from '../notices/NoticeBox.tsx'
import { endPanes } from '../panes/end-panes.ts'
import { useApp, useCheck } from '../store.ts'
import { Button } from '../ui/Button.tsx'
import { useNow } from '../ui/use-now.ts'
import { FindingNotice } from './homes/FindingNotice.tsx'
import { HomeFailureNotice } from './homes/HomeEdits.tsx'
import { IndexNotice } from './IndexNotice.tsx'
import { actOnCodex, openCodexNow } from './open-codex.ts'

type Props<Kind> = CodexCard & { kind: Kind; pane: PaneView }

/** Says what a Codex pane waits for, or why it has not started. */
export function CodexCardView({ pane }: { pane: PaneView }): ReactNode {
  const card = codexCardIn(pane.phase)
  if (!card) return null
  const look = { form: 'card', kind: card.kind, tone: 'info' } as const
  switch (card.kind) {
    case 'waiting':
      return <Waiting pane={pane} {...card} />
    case 'handing-back':
      return <NoticeBox {...look} headline={CODEX_PANE_WORDS.handingBack} advice={card.waitsFor ?? ''} />
    case 'checking-index':
      return <NoticeBox {...look} headline={CODEX_PANE_WORDS.checkingIndex} advice="" />
    case 'checking-home':
      return <NoticeBox {...look} headline={CODEX_PANE_WORDS.checkingHome} advice="" />
    case 'failed':
      return <FailedStart pane={pane} {...card} />
    case 'stopped-for-remedy':
      return <StoppedForRemedy pane={pane} {...card} />
    case 'home-removed':
      return <HomeRemoved pane={pane} {...card} />
  }
}

function Waiting({ pane: { id: paneId, spec }, homeId, index, resumes, refusal }: Props<'waiting'>): ReactNode {
  const { failure, verdict, pinnedBy } = index
  const check = useCheck(index.key)
  const finding = failure && matchingFinding(check?.findings ?? [], failure.kind, null)
  const wantsStandBy = failure?.kind !== 'codex-missing' && (verdict.state !== 'ready' || failure !== null)
  const remark = ({ tone }: Notice): string =>
    sentences(
      tone === 'info' && (resumes ? CODEX_PANE_WORDS.resumesWhenDone : CODEX_PANE_WORDS.startsWhenDone),
      finding?.kind === 'codex-broken' && finding.advice.replace(SAFE, '').trim(),
      wantsStandBy && pinnedBy && noStandByText(pinnedBy),
      refusal,
    )
  const goOn = (): void => actOnCodex(paneId, { type: 'start-now' })
  // This pane keeps its conversation, so a new one gets a pane of its own.
  const startNew = (): void => (resumes ? openCodexNow(homeId) : goOn())
  const picks = !resumes && spec.kind === 'agent' && spec.options.start === 'pick'
  const look = failure ? undefined : 'primary'
  const offersStandBy = wantsStandBy && !pinnedBy
  const offersResume = offersStandBy && resumes && refusal !== CANNOT_RESUME.otherBranch
  const waysOn = (
    <>
      {offersResume && (
        <Button variant={look} data-testid="resume-now" title={STAND_BY.differences} onClick={goOn}>
          {CODEX_PANE_WORDS.resumeNow}
        </Button>
      )}
      {offersStandBy && (
        <Button
          variant={offersResume ? undefined : look}
          data-once
          data-testid="start-now"
          title={STAND_BY.differences}
          onClick={startNew}
        >
          {picks ? STAND_BY.pick : STAND_BY.start}
        </Button>
      )}
      <Button onClick={() => runCommand('new-shell')}>Open a shell</Button>
    </>
  )
  if (!check || !failure || !finding || !comesBeforeNotice(finding, failure.kind)) {
    return (
      <IndexNotice form="card" index={index} remark={remark}>
        {waysOn}
      </IndexNotice>
    )
  }
  const action = failureNotice(failure).actions.includes('start-anyway') ? 'start-anyway' : 'retry'
  return (
    <FindingNotice form="card" check={check} finding={finding} remark={refusal ?? undefined} output={failure.detail}>
      <Button onClick={() => act('index.act', { key: index.key, action })}>{ACTION_LABELS[action]}</Button>
      {waysOn}
    </FindingNotice>
  )
}

function StoppedForRemedy({ pane: { id: paneId }, finding: name }: Props<'stopped-for-remedy'>): ReactNode {
  const check = useCheck(name.key)
  const finding = check?.findings?.find(({ id }) => id === name.findingId)
  if (!check || !finding) return null
  return (
    <FindingNotice form="card" check={check} finding={finding} remark={CHECK_WORDS.paneIsStopped}>
      <Button onClick={() => endPanes('restart', [paneId])}>Start it now</Button>
    </FindingNotice>
  )
}

function FailedStart({ pane: { id: paneId, spec }, failure, retryAt, finding: name }: Props<'failed'>): ReactNode {
  const now = useNow(retryAt !== null)
  const check = useCheck(name?.key)
  const finding = check?.findings?.find(({ id }) => id === name?.findingId)
  const home = useApp(({ homes }) => homes.find(({ id }) => spec.kind === 'agent' && id === spec.options.homeId))
  const retry = (): void => endPanes('restart', [paneId])
  if (check && finding) {
    const remark = CHECK_WORDS.startsWhenMended
    return (
      <FindingNotice form="card" check={check} finding={finding} remark={remark} output={failure.detail}>
        <Button onClick={retry}>Retry</Button>
      </FindingNotice>
    )
  }
  const remark = retryAt === null ? undefined : `Trying again in ${countdown(retryAt - now)}.`
  return <HomeFailureNotice form="card" home={home} failure={failure} remark={remark} onRetry={retry} />
}

function HomeRemoved({ pane: { id: paneId }, homeId, kind }: Props<'home-removed'>): ReactNode {
  const home = useApp(({ removedHomes }) => removedHomes.find(({ id }) => id === homeId))
  const advice = home ? CODEX_PANE_WORDS.addHomeBack(home.path) : CODEX_PANE_WORDS.homeUnknown
  return (
    <NoticeBox form="card" kind={kind} tone="warning" headline={CODEX_PANE_WORDS.homeRemoved} advice={advice}>
      {home && (
        <Button variant="primary" onClick={() => act('home.add-back', { homeId })}>
          Add it back
        </Button>
      )}
      <Button onClick={() => endPanes('close', [paneId])}>Close</Button>
    </NoticeBox>
  )
}
