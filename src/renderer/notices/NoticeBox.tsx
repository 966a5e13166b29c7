import { ChevronDown, ChevronUp, CircleAlert, CircleCheck, Info, type LucideIcon, TriangleAlert, X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Tone } from '../../shared/words/tone.ts'
import { runCommand } from '../commands/run-command.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { useSeen } from './use-seen.ts'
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
  /** A banner about something that is over, which dismisses itself once it has been read. */
  isOver?: boolean
  /** The buttons. */
  children?: ReactNode
}

/** A banner folds to its headline and buttons once it has been read, unless it is an error. */
export function NoticeBox(props: Props): ReactNode {
  const { form, kind, tone, headline, advice, body, details, isOver, onDismiss, children } = props
  const [expanded, setExpanded] = useState(false)
  // Other words have yet to be read. A countdown is not other words.
  const subject = `${kind} ${headline.replace(/\d/g, '')}`
  const [folding, setFolding] = useState<{ subject: string; isFolded: boolean }>()
  const isFolded = folding?.subject === subject ? folding.isFolded : undefined
  const canFold = form === 'banner' && advice !== '' && tone !== 'error'
  const ref = useSeen((canFold || isOver) && isFolded === undefined && !expanded ? subject : null, true, () =>
    isOver ? onDismiss?.() : setFolding({ subject, isFolded: true }),
  )
  const Icon = ICONS[tone]
  return (
    <div
      ref={ref}
      className={`notice ${form}`}
      data-folded={canFold && isFolded}
      data-tone={tone}
      data-kind={kind}
      data-testid={TEST_IDS[form]}
    >
      <Icon size={16} className="toned" />
      <div className="notice-text stack grow">
        {/* Only the headline is announced: the advice may hold a countdown. */}
        <p role="alert" className="notice-headline selectable">
          {headline}
        </p>
        {advice && <p className="notice-advice muted selectable">{advice}</p>}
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
      {canFold && (
        <span className="notice-folding">
          <IconButton icon={ChevronUp} label="Show less" onClick={() => setFolding({ subject, isFolded: true })} />
          <IconButton icon={ChevronDown} label="Show more" onClick={() => setFolding({ subject, isFolded: false })} />
        </span>
      )}
      {onDismiss && <IconButton icon={X} label="Dismiss" onClick={onDismiss} />}
    </div>
  )
}
