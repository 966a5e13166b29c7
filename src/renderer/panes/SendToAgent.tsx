import { type ReactNode, type Ref, useState } from 'react'
import type { AppState } from '../../shared/app-state.ts'
import { visiblePaneIds } from '../../shared/arrangement.ts'
import { messageOf } from '../../shared/errors.ts'
import { holdsAgent, type PaneView } from '../../shared/panes.ts'
import type { PendingPrompt, PromptOutcome, PromptSubject, Recipient } from '../../shared/prompts.ts'
import { fullName } from '../../shared/words/panes.ts'
import { PROMPT_OUTCOMES, promptWaitText } from '../../shared/words/prompts.ts'
import { act } from '../bridge.ts'
import { defaultAgent } from '../commands/agent-actions.ts'
import { closeDialog, paneIn, showToast, useApp } from '../store.ts'
import { goToPane } from '../terminal/terminals.ts'
import { Button } from '../ui/Button.tsx'
import './send-to-agent.css'

interface Props {
  workspaceId: string
  subject: PromptSubject
  /** The button's words, which "to AGENT" follows. */
  label: string
  ref?: Ref<HTMLButtonElement>
  send(to: Recipient): Promise<PromptOutcome>
}

interface Choice {
  key: string
  name: string
  to: Recipient
}

/** A button that sends a prompt to an agent of a workspace. Until that has it, this says what it waits for. */
export function SendToAgent({ workspaceId, subject, label, ref, send }: Props): ReactNode {
  const state = useApp()
  const [chosenKey, setChosenKey] = useState<string>()
  const [isSending, setIsSending] = useState(false)
  const [problem, setProblem] = useState<string | null>(null)
  const pending = state.prompts.find((prompt) => prompt.workspaceId === workspaceId && prompt.subject === subject)
  if (pending) return <PromptProgress prompt={pending} />
  const choices = choicesIn(state, workspaceId)
  const chosen = choices.find(({ key }) => key === chosenKey) ?? choices[0]
  if (!chosen) return <span className="muted">There is no agent to send this to. Add one in Settings.</span>
  const start = (): void => {
    if (isSending) return
    setIsSending(true)
    setProblem(null)
    void send(chosen.to)
      .then((outcome) => outcome !== 'cancelled' && showToast(PROMPT_OUTCOMES[outcome]))
      .catch((error: unknown) => (setProblem(messageOf(error)), showToast(messageOf(error), 'error')))
      .finally(() => setIsSending(false))
  }
  return (
    <div className="send-to-agent row wrap">
      {problem && (
        <span className="send-problem toned selectable" data-tone="error" data-testid="prompt-problem">
          {problem}
        </span>
      )}
      <Button ref={ref} variant="primary" data-testid={`send-${subject}`} onClick={start}>
        {label}
      </Button>
      <label className="row muted">
        to
        <select aria-label="Agent to send to" value={chosen.key} onChange={(event) => setChosenKey(event.target.value)}>
          {choices.map(({ key, name }) => (
            <option key={key} value={key}>
              {name}
            </option>
          ))}
        </select>
      </label>
    </div>
  )
}

export function PromptProgress({ prompt }: { prompt: PendingPrompt }): ReactNode {
  const { workspaceId, subject, paneId, wait } = prompt
  const pane = useApp((state) => paneIn(state, paneId ?? undefined))
  return (
    <div className="send-to-agent row wrap" data-testid="prompt-progress" data-wait={wait?.kind}>
      <span role="status" className="grow selectable">
        {promptWaitText(wait, pane?.title ?? 'the agent')}
      </span>
      {pane && wait && <Button onClick={() => (closeDialog(), goToPane(pane.id))}>Go to {pane.title}</Button>}
      {/* A second click on Send lands here, and must not cancel. */}
      <Button onClick={({ detail }) => detail < 2 && act('prompt.cancel', { workspaceId, subject })}>Cancel</Button>
    </div>
  )
}

/** The workspace's agents that run, those in view first, then those that have ended, and then new ones. */
function choicesIn(state: AppState, workspaceId: string): Choice[] {
  const inView = visiblePaneIds(state)
  const hasEnded = ({ phase }: PaneView): boolean =>
    ['exited', 'not-started', 'not-resumed', 'broken', 'dormant'].includes(phase.kind)
  const rank = (pane: PaneView): number => (hasEnded(pane) ? 2 : inView.includes(pane.id) ? 0 : 1)
  const panes = state.panes
    .filter((pane) => pane.workspaceId === workspaceId && holdsAgent(pane))
    .filter((pane) => pane.spec.kind === 'agent' || !hasEnded(pane))
  const nameOf = (pane: PaneView): string => {
    const twins = panes.filter((other) => fullName(other) === fullName(pane))
    const number = twins.length > 1 ? ` (${twins.indexOf(pane) + 1})` : ''
    return `${fullName(pane)}${number}${hasEnded(pane) ? ', started again' : ''}`
  }
  const defaultId = defaultAgent(state)?.id
  return [
    ...[...panes]
      .sort((a, b) => rank(a) - rank(b))
      .map((pane) => ({ key: pane.id, name: nameOf(pane), to: { paneId: pane.id } })),
    ...state.offers
      .filter(({ id }) => id !== null)
      .sort((a, b) => Number(b.id === defaultId) - Number(a.id === defaultId))
      .map(({ label, spec }) => ({ key: JSON.stringify(spec), name: `a new ${label}`, to: { spec } })),
  ]
}
