import { type ReactNode, useState } from 'react'
import type { Finding } from '../../../shared/codex/findings.ts'
import type { CheckView } from '../../../shared/codex/homes.ts'
import { CODEX_AGENT } from '../../../shared/codex/panes.ts'
import { CHECK_WORDS } from '../../../shared/codex/words/checks.ts'
import { repairProgressText } from '../../../shared/codex/words/findings.ts'
import { sentences } from '../../../shared/codex/words/notice.ts'
import { act, call, showError } from '../../bridge.ts'
import { NoticeBox, type NoticeFrame } from '../../notices/NoticeBox.tsx'
import { workspaceInView } from '../../panes/open-pane.ts'
import { closeDialog, openDialog, showToast } from '../../store.ts'
import { Button } from '../../ui/Button.tsx'
import { StopHolders, useStoppablePanes } from './StopHolders.tsx'

type FindingProps = { check: CheckView; finding: Finding }

interface Props extends NoticeFrame, FindingProps {
  remark?: string
  /** What Codex printed. */
  output?: string
  /** More buttons. */
  children?: ReactNode
}

/** One finding, with its remedy as a button. */
export function FindingNotice({ check, finding, remark, output, children, ...frame }: Props): ReactNode {
  const { kind, severity, summary, advice, paths, conversations } = finding
  const command = commandOf(finding)
  const folders = [...new Set(conversations.flatMap(({ folder }) => folder || []))]
  const showHistory = (): void =>
    openDialog({ kind: 'history', agent: CODEX_AGENT, folders: folders[0] ? folders : undefined })
  const body = (
    <>
      {command && <pre className="selectable">{command}</pre>}
      {frame.form === 'card' && <Activity check={check} />}
    </>
  )
  return (
    <NoticeBox
      {...frame}
      kind={kind}
      tone={severity}
      headline={summary}
      advice={sentences(advice, remark)}
      body={body}
      details={[...paths, output].filter(Boolean).join('\n')}
    >
      <RemedyButtons check={check} finding={finding} />
      {conversations.length > 0 && <Button onClick={showHistory}>Show in History</Button>}
      {children}
    </NoticeBox>
  )
}

/** Where Tender can do it at a click, the user needs no command. */
function commandOf({ remedy, command }: Finding): string | null {
  return remedy.kind === 'command' || remedy.kind === 'none' ? command : null
}

function RemedyButtons({ check, finding }: FindingProps): ReactNode {
  const [asking, setAsking] = useState(false)
  const { remedy } = finding
  const command = commandOf(finding)
  const name = { key: check.key, findingId: finding.id }
  const apply = (): void => {
    setAsking(false)
    act('finding.remedy', name)
  }
  const typeCommand = (): void =>
    void call('finding.type-command', { ...name, workspaceId: workspaceInView() }).then(() => {
      closeDialog()
      showToast(CHECK_WORDS.pressEnter)
    }, showError)
  const copy = (text: string) => () =>
    void call('app.copy', { text }).then(() => showToast('Command copied.'), showError)
  const busy = check.activity !== null && check.activity.step !== 'checking'
  const inTheWay = useStoppablePanes(finding)

  // The command has to wait for them, so it has no button until then.
  if (inTheWay.length > 0) return <StopHolders name={name} panes={inTheWay} />
  if (remedy.kind === 'ask-first' && asking) {
    return (
      <>
        <p role="alert" className="notice-question">
          {remedy.consequence}
        </p>
        <Button variant="danger" onClick={apply}>
          {remedy.label.replace(/…$/, '')}
        </Button>
        <Button autoFocus onClick={() => setAsking(false)}>
          Cancel
        </Button>
      </>
    )
  }
  return (
    <>
      {(remedy.kind === 'automatic' || remedy.kind === 'ask-first') && (
        <Button variant="primary" disabled={busy} onClick={remedy.kind === 'automatic' ? apply : () => setAsking(true)}>
          {remedy.label}
        </Button>
      )}
      {command && (
        <>
          <Button variant="primary" data-once title={CHECK_WORDS.typeCommandHint} onClick={typeCommand}>
            {CHECK_WORDS.typeCommand}
          </Button>
          <Button onClick={copy(command)}>Copy</Button>
        </>
      )}
    </>
  )
}

/** What a check or a repair is doing or waiting for. */
export function Activity({ check: { activity } }: { check: CheckView }): ReactNode {
  if (!activity) return null
  return (
    <div className="notice-progress" role="status">
      {activity.step === 'mending' && <progress aria-label="Mended" value={activity.done} max={activity.total} />}
      <span className="muted">{repairProgressText(activity)}</span>
    </div>
  )
}
