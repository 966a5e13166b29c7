import { type ReactNode, useState } from 'react'
import type { Finding } from '../../../shared/codex/findings.ts'
import type { CheckView } from '../../../shared/codex/homes.ts'
import { CHECK_WORDS } from '../../../shared/codex/words/checks.ts'
import { repairProgressText } from '../../../shared/codex/words/findings.ts'
import { sentences } from '../../../shared/codex/words/notice.ts'
import { count } from '../../../shared/words/figures.ts'
import { act, call, showError } from '../../bridge.ts'
import { NoticeBox, type NoticeFrame } from '../../notices/NoticeBox.tsx'
import { workspaceInView } from '../../panes/open-pane.ts'
import { closeDialog, showToast } from '../../store.ts'
import { Button } from '../../ui/Button.tsx'
import { StopHolders, useStoppablePanes } from './StopHolders.tsx'

type FindingProps = { check: CheckView; finding: Finding }

interface Props extends NoticeFrame, FindingProps {
  /** The home on which a hidden conversation is resumed. Without it they are not listed. */
  homeId?: string
  remark?: string
  /** What Codex printed. */
  output?: string
  /** More buttons. */
  children?: ReactNode
}

/** One finding, with its remedy as a button. */
export function FindingNotice({ check, finding, homeId, remark, output, children, ...frame }: Props): ReactNode {
  const { kind, severity, summary, advice, paths, conversations } = finding
  const command = commandOf(finding)
  const body = (
    <>
      {command && <pre className="selectable">{command}</pre>}
      {homeId && conversations.length > 0 && <HiddenConversations check={check} finding={finding} homeId={homeId} />}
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

function HiddenConversations({ check, finding, homeId }: FindingProps & { homeId: string }): ReactNode {
  const { conversations, count: total, kind, id: findingId } = finding
  const resume = (conversationId: string): void => {
    closeDialog()
    act('finding.resume', { key: check.key, findingId, homeId, conversationId, workspaceId: workspaceInView() })
  }
  return (
    <ul className="hidden-conversations" aria-label="Hidden conversations">
      {conversations.map(({ id, title, folder, provider }) => {
        const place = kind === 'other-provider' ? provider : folder
        return (
          <li key={id} className="row">
            <span className="grow truncate" title={title || id}>
              {title || id}
            </span>
            <span className="muted truncate" title={place}>
              {place}
            </span>
            <Button aria-label={`Resume ${title || id}`} onClick={() => resume(id)}>
              Resume
            </Button>
          </li>
        )
      })}
      {total > conversations.length && <li className="muted">And {count(total - conversations.length)} older.</li>}
    </ul>
  )
}
