import type { ReactNode } from 'react'
import type { Continuation } from '../../shared/continuations.ts'
import type { PaneView } from '../../shared/panes.ts'
import { CONTINUATION_WORDS as WORDS, continuationText } from '../../shared/words/continuations.ts'
import { act } from '../bridge.ts'
import { Button } from '../ui/Button.tsx'
import { NoticeBox } from './NoticeBox.tsx'

/** Says what a pane that is to continue at the reset waits for, or why it has not continued. */
export function ContinuationBanner({ pane, continuation }: { pane: PaneView; continuation: Continuation }): ReactNode {
  const { step } = continuation
  const cancel = (): void => act('continuation.cancel', { paneId: pane.id })
  const frame = { form: 'banner', kind: 'continuation' } as const
  if (step.kind === 'failed')
    return <NoticeBox {...frame} tone="error" headline={WORDS.notContinued} advice={step.problem} onDismiss={cancel} />
  const advice = step.kind === 'reset' ? WORDS.promise : ''
  return (
    <NoticeBox {...frame} tone="info" headline={continuationText(continuation, pane.title)} advice={advice}>
      <Button onClick={cancel}>Cancel</Button>
    </NoticeBox>
  )
}
