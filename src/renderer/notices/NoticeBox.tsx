import { CircleAlert, CircleCheck, Info, type LucideIcon, TriangleAlert, X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Tone } from '../../shared/words/tone.ts'
import { runCommand } from '../commands/run-command.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import './notices.css'

const ICONS: Record<Tone, LucideIcon> = {
  info: Info,
  good: CircleCheck,
  warning: TriangleAlert,
  error: CircleAlert,
}

const TEST_IDS = { card: 'pane-notice', banner: 'pane-notice', plain: undefined }

export interface NoticeFrame {
  /** A card stands in for a terminal, a banner lies above a terminal, and `plain` is for a dialog. */
  form: 'card' | 'banner' | 'plain'
  onDismiss?: () => void
}

interface Props extends NoticeFrame {
  kind: string
  tone: Tone
  headline: string
  advice: string
  /** Stands between the advice and the buttons. */
  body?: ReactNode
  /** Shown on request. */
  details?: string
  /** The buttons. */
  children?: ReactNode
}

export function NoticeBox(props: Props): ReactNode {
  const { form, kind, tone, headline, advice, body, details, onDismiss, children } = props
  const [expanded, setExpanded] = useState(false)
  const Icon = ICONS[tone]
  return (
    <div className={`notice ${form}`} data-tone={tone} data-kind={kind} data-testid={TEST_IDS[form]}>
      <Icon size={16} className="toned" />
      <div className="notice-text stack grow">
        {/* Only the headline is announced: the advice may hold a countdown. */}
        <p role="alert" className="notice-headline selectable">
          {headline}
        </p>
        {advice && <p className="muted selectable">{advice}</p>}
        {body}
        <div className="notice-actions row wrap">
          {children}
          {details && (
            <Button variant="quiet" aria-expanded={expanded} onClick={() => setExpanded(!expanded)}>
              Details
            </Button>
          )}
        </div>
        {expanded && (
          <div className="notice-details">
            <pre>{details}</pre>
            <Button onClick={() => runCommand('copy-diagnostics')}>Copy diagnostics</Button>
          </div>
        )}
      </div>
      {onDismiss && <IconButton icon={X} label="Dismiss" onClick={onDismiss} />}
    </div>
  )
}
