import { type ReactNode, useEffect, useState } from 'react'
import { activeWorkspace } from '../../shared/arrangement.ts'
import type { ConversationRef } from '../../shared/conversations.ts'
import { messageOf } from '../../shared/errors.ts'
import type { Destination, HandOverPlan } from '../../shared/hand-over.ts'
import type { AgentSpec } from '../../shared/panes.ts'
import { HAND_OVER_WORDS as WORDS } from '../../shared/words/hand-over.ts'
import { agentViews } from '../agent-views.ts'
import { act, call } from '../bridge.ts'
import { showToast, useApp } from '../store.ts'
import { Dialog, FormDialog } from '../ui/Dialog.tsx'
import { Lines } from '../ui/Fields.tsx'
import './continue.css'

type Planned = { plan: HandOverPlan; problem?: never } | { plan?: never; problem: string } | null

/** Where a conversation can go. Null until that is known. It is asked again when the ways to start an agent change. */
export function useHandOverPlan(conversation: ConversationRef, { measures = false } = {}): Planned {
  const [planned, setPlanned] = useState<Planned>(null)
  const wanted = JSON.stringify(conversation)
  const offers = useApp((state) => JSON.stringify(state.offers))
  useEffect(() => {
    let isCurrent = true
    call('hand-over.plan', { conversation: JSON.parse(wanted) as ConversationRef, measures }).then(
      (plan) => isCurrent && setPlanned({ plan }),
      (error: unknown) => isCurrent && setPlanned({ problem: messageOf(error) }),
    )
    return () => void (isCurrent = false)
  }, [wanted, offers, measures])
  return planned
}

/** What a destination's account has left, where its agent can tell. */
export function Allowance({ spec }: { spec: AgentSpec }): ReactNode {
  const views = agentViews.get(spec.agent)
  return views?.Allowance && <views.Allowance spec={spec} />
}

interface Props {
  conversation: ConversationRef
  to?: AgentSpec
  /** Called if the user leaves without going on. */
  onClose?: () => void
}

export function ContinueDialog(props: Props): ReactNode {
  const planned = useHandOverPlan(props.conversation, { measures: true })
  if (planned?.plan?.destinations[0]) return <ContinueForm {...props} plan={planned.plan} />
  return (
    <Dialog title={WORDS.title} onClose={props.onClose}>
      <p role="status" className="selectable">
        {planned ? (planned.problem ?? WORDS.nowhere) : 'Reading the conversation…'}
      </p>
    </Dialog>
  )
}

function ContinueForm({ conversation, to, onClose, plan }: Props & { plan: HandOverPlan }): ReactNode {
  const { title, destinations, lostFolder, limit, endsWait } = plan
  const workspace = useApp(activeWorkspace)
  const [picked, pick] = useState(JSON.stringify(to))
  const chosen: Destination | undefined =
    destinations.find(({ spec }) => JSON.stringify(spec) === picked) ?? destinations[0]
  if (!chosen) return null
  const start = async (field: (name: string) => string, closed: AbortSignal): Promise<void> => {
    const requestId = crypto.randomUUID()
    closed.addEventListener('abort', () => act('hand-over.cancel', { requestId }))
    const request = { conversation, spec: chosen.spec, prompt: field('prompt'), workspaceId: workspace?.id ?? null }
    const { isShortened } = await call('hand-over.start', { ...request, requestId })
    // It may have grown while the dialog was open.
    if (isShortened && !chosen.isShortened) showToast(WORDS.shortened(chosen.carries), 'error')
  }
  return (
    <FormDialog title={WORDS.title} submit="Continue" onSubmit={start} onClose={onClose}>
      {title && <p className="truncate">{title}</p>}
      <fieldset className="destinations">
        <legend>Continue in</legend>
        {destinations.map((destination) => (
          <label key={JSON.stringify(destination.spec)} className="check">
            <input
              type="radio"
              name="destination"
              checked={destination === chosen}
              onChange={() => pick(JSON.stringify(destination.spec))}
            />
            <span>
              {destination.label}
              {destination.isSameAccount && <span className="muted"> · its own account</span>}
              <Allowance spec={destination.spec} />
            </span>
          </label>
        ))}
      </fieldset>
      <p className="muted">{WORDS.carried(chosen.carries, chosen.isShortened ?? false)}</p>
      {chosen.isShortened && (
        <p className="toned" data-tone="warning">
          {WORDS.shortened(chosen.carries)}
        </p>
      )}
      {endsWait && <p>{WORDS.endsWait}</p>}
      {lostFolder && <p>{workspace ? WORDS.lostFolder(lostFolder, workspace.path) : WORDS.noWorkspace(lostFolder)}</p>}
      <Lines
        label="First prompt"
        name="prompt"
        rows={3}
        maxLength={100_000}
        placeholder="Optional"
        defaultValue={limit ? WORDS.goOn : ''}
        ref={focusOnce}
      />
    </FormDialog>
  )
}

/** The dialog would focus the first choice, which may not be the chosen one. */
function focusOnce(area: HTMLElement | null): void {
  if (area) queueMicrotask(() => area.focus())
}
