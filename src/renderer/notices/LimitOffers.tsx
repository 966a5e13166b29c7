import type { ReactNode } from 'react'
import type { ConversationRef } from '../../shared/conversations.ts'
import type { Destination } from '../../shared/hand-over.ts'
import { HAND_OVER_WORDS as WORDS } from '../../shared/words/hand-over.ts'
import { Allowance, useHandOverPlan } from '../panes/ContinueDialog.tsx'
import { openDialog } from '../store.ts'
import { Button } from '../ui/Button.tsx'
import { NoticeBox } from './NoticeBox.tsx'

/** More would push the terminal out of a small pane. The dialog has them all. */
const MOST_BUTTONS = 5

/** A button for each other account and agent, in an agent's own banner of a usage limit. */
export function LimitOffers({ conversation }: { conversation: ConversationRef }): ReactNode {
  return <Offers conversation={conversation} destinations={useHandOverPlan(conversation)?.plan?.destinations ?? []} />
}

/** The banner of a pane whose turn has failed or stalled, if a usage limit was the cause. */
export function LimitBanner({ conversation }: { conversation: ConversationRef }): ReactNode {
  const plan = useHandOverPlan(conversation)?.plan
  return (
    plan?.isAtLimit && (
      <NoticeBox form="banner" kind="usage-limit" tone="warning" headline={WORDS.atLimit} advice={WORDS.atLimitAdvice}>
        <Offers conversation={conversation} destinations={plan.destinations} />
      </NoticeBox>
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
