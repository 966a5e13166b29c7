import type { ReactNode } from 'react'
import type { LimitMet } from '../../shared/continuations.ts'
import type { ConversationRef } from '../../shared/conversations.ts'
import type { Destination } from '../../shared/hand-over.ts'
import { CONTINUATION_WORDS } from '../../shared/words/continuations.ts'
import { HAND_OVER_WORDS as WORDS } from '../../shared/words/hand-over.ts'
import { act } from '../bridge.ts'
import { Allowance, useHandOverPlan } from '../panes/ContinueDialog.tsx'
import { openDialog } from '../store.ts'
import { Button } from '../ui/Button.tsx'
import { NoticeBox } from './NoticeBox.tsx'

/** More would push the terminal out of a small pane. The dialog has them all. */
const MOST_BUTTONS = 5

type Props = { paneId: string; conversation: ConversationRef }

/** The ways to go on, in an agent's own banner of a usage limit: at the reset, on another account, or in another agent. */
export function LimitOffers({ paneId, conversation }: Props): ReactNode {
  const plan = useHandOverPlan(conversation)?.plan
  return (
    <>
      <AtReset paneId={paneId} limit={plan?.limit} />
      <Offers conversation={conversation} destinations={plan?.destinations ?? []} />
    </>
  )
}

/** The banner of a pane whose turn has failed or stalled, if a usage limit was the cause. */
export function LimitBanner({ paneId, conversation }: Props): ReactNode {
  const plan = useHandOverPlan(conversation)?.plan
  if (!plan?.limit) return null
  const { resetsAt, isRetrying } = plan.limit
  const headline = [WORDS.atLimit, resetsAt && CONTINUATION_WORDS.resetsAt(resetsAt)].filter(Boolean).join(' ')
  const advice = [isRetrying && CONTINUATION_WORDS.retrying, WORDS.atLimitAdvice].filter(Boolean).join(' ')
  return (
    <NoticeBox form="banner" kind="usage-limit" tone="warning" headline={headline} advice={advice}>
      <AtReset paneId={paneId} limit={plan.limit} />
      <Offers conversation={conversation} destinations={plan.destinations} />
    </NoticeBox>
  )
}

function AtReset({ paneId, limit }: { paneId: string; limit?: LimitMet | null }): ReactNode {
  return (
    typeof limit?.resetsAt === 'number' && (
      <Button variant="primary" onClick={() => act('continuation.at-reset', { paneId })}>
        {CONTINUATION_WORDS.atReset}
      </Button>
    )
  )
}

function Offers({
  conversation,
  destinations,
}: {
  conversation: ConversationRef
  destinations: Destination[]
}): ReactNode {
  const others = destinations.filter(({ isSameAccount }) => !isSameAccount)
  const shown = others.length > MOST_BUTTONS ? others.slice(0, MOST_BUTTONS - 1) : others
  return (
    <>
      {shown.map(({ label, spec }) => (
        <Button key={JSON.stringify(spec)} onClick={() => openDialog({ kind: 'continue', conversation, to: spec })}>
          <span>
            {WORDS.continueWith(label)}
            <Allowance spec={spec} />
          </span>
        </Button>
      ))}
      {shown !== others && (
        <Button onClick={() => openDialog({ kind: 'continue', conversation })}>{WORDS.title}…</Button>
      )}
    </>
  )
}
