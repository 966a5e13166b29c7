// Gives an agent a prompt of any length, waits for as long as it cannot take one, and checks that it has taken it.
import { setTimeout as sleep } from 'node:timers/promises'
import { isInTurn } from '../../shared/agent-status.ts'
import { holdsAgent } from '../../shared/panes.ts'
import { PROMPT_CHARACTERS, type PromptOutcome, type PromptWait } from '../../shared/prompts.ts'
import { bracketed, withoutControls } from '../../shared/terminal/paste.ts'
import { PROMPT_ERRORS } from '../../shared/words/prompts.ts'
import {
  hasAppeared,
  hasCommandTyped,
  hasWordsRecalled,
  hasWordsTyped,
  inputStateOf,
  isCommand,
  promptBoxOf,
} from './dialogs.ts'
import type { PaneParts } from './pane-parts.ts'
import type { PaneProcess } from './pane-process.ts'
import type { PromptBox } from './program.ts'
import type { VisibleScreen } from './screen/visible-screen.ts'
import { ENTER_DELAY_MS, enqueue, pasteOf } from './typing.ts'

const POLL_MS = 100

/** The longest wait for a busy agent to show a paste, and then to begin its turn. */
const ANSWER_MS = 20_000

/** After a dialog, an agent needs a moment to draw what its prompt holds, or to open the next dialog. */
const REDRAW_MS = 1000

interface Ready {
  kind: 'ready'
  box: PromptBox | null
  screen: VisibleScreen
}

interface Delivery {
  pane: PaneParts
  compose(): Promise<string | null>
  signal: AbortSignal
  /** Set once the text has been pasted, with the screen from before. */
  pasted: { text: string; screen: VisibleScreen } | null
}

/** `onWait` is told what it waits for, and null when it types. Rejects unless the agent has taken the prompt. */
export async function deliverPrompt(
  pane: PaneParts,
  compose: Delivery['compose'],
  signal: AbortSignal,
  onWait: (wait: PromptWait | null) => void = () => {},
): Promise<PromptOutcome> {
  const delivery: Delivery = { pane, compose, signal, pasted: null }
  // The wait is outside the pane's queue of typing, since the keys that answer a dialog go through that too.
  for (let hasWaited = false; ; await sleep(POLL_MS, null, { signal })) {
    const state = await readinessOf(delivery)
    onWait(state.kind === 'ready' ? null : state)
    if (state.kind === 'ready' && hasWaited) await sleep(REDRAW_MS, null, { signal })
    hasWaited = state.kind !== 'ready'
    const outcome = !hasWaited && (await enqueue(pane, signal, (write, process) => type(delivery, write, process)))
    if (outcome) return outcome
  }
}

/** Rejects once the agent has gone. Above all, a shell that it has left behind must not get the text. */
async function readinessOf({ pane, pasted }: Delivery): Promise<Ready | PromptWait> {
  if (pane.state === 'restoring' || pane.state === 'starting' || pane.state === 'ending') return { kind: 'start' }
  const box = await promptBoxOf(pane)
  const isAtShell = pane.process?.isShell && (await pane.process.foregroundJob()) === null
  const input = await inputStateOf(pane, box)
  if (!pane.process || isAtShell || pane.process.shellHasTerminal || !holdsAgent(pane.view))
    throw new Error(PROMPT_ERRORS.ended)
  if (input.kind === 'dialog') return { kind: 'dialog', question: input.question }
  if (input.kind === 'unrecognised') return { kind: 'prompt' }
  const { screen } = input
  if (box?.isAside?.(screen)) return { kind: 'aside' }
  const isOurs = pasted !== null && hasAppeared(pasted.text, pasted.screen, screen)
  if (box && !isOurs && hasCommandTyped(screen)) return { kind: 'command' }
  const { typed } = pane.status
  if (box && !pasted && (hasWordsTyped(screen, typed) || hasWordsRecalled(screen, typed, box.placeholder)))
    return { kind: 'draft' }
  return { kind: 'ready', box, screen }
}

/** Pastes the text unless the prompt holds it already, and presses Enter. Null if a dialog has come between. */
async function type(
  delivery: Delivery,
  write: PaneParts['write'],
  process: PaneProcess,
): Promise<PromptOutcome | null> {
  const { pane, signal } = delivery
  let state = await readinessOf(delivery)
  if (state.kind !== 'ready') return null
  const isShown = ({ screen }: Ready): boolean =>
    delivery.pasted !== null && hasAppeared(delivery.pasted.text, delivery.pasted.screen, screen)
  // A dialog that opened just before an earlier paste has swallowed it.
  if (!isShown(state)) {
    const composed = await delivery.compose()
    if (composed === null) return 'cancelled'
    if (composed.length > PROMPT_CHARACTERS) throw new Error(PROMPT_ERRORS.tooLong)
    if ((state = await readinessOf(delivery)).kind !== 'ready') return null
    const { box, screen } = state
    const text = withoutControls(composed)
    if (box && isCommand(text)) throw new Error(PROMPT_ERRORS.command)
    if (!screen.wantsBracketedPaste && !box && /[\r\n]/.test(text)) throw new Error(PROMPT_ERRORS.noPaste)
    signal.throwIfAborted()
    // Words at a prompt that Tender cannot read go with it, on a line of their own.
    const paste = pasteOf(pane.status.hasDraft && screen.wantsBracketedPaste ? `\n${text}` : text, true)
    const pastedAt = performance.now()
    write(screen.wantsBracketedPaste ? bracketed(paste) : paste, true)
    delivery.pasted = { text, screen }
    // Tender does not know how another agent shows a paste, so any output counts.
    const hasReacted = async (): Promise<boolean> => {
      const now = await readinessOf(delivery)
      if (now.kind === 'dialog') return true
      return now.kind === 'ready' && (box ? isShown(now) : hasPrintedSince(process, pastedAt))
    }
    if (!(await holdsSoon(hasReacted, signal))) throw new Error(PROMPT_ERRORS.notShown)
    await sleep(box?.enterDelayMs ?? ENTER_DELAY_MS.agent, null, { signal })
    if ((state = await readinessOf(delivery)).kind !== 'ready' || (box && !isShown(state))) return null
  }
  signal.throwIfAborted()
  return pressEnter(pane, write, process)
}

/** It cannot be cancelled, since the agent may have the prompt by then. */
async function pressEnter(pane: PaneParts, write: PaneParts['write'], process: PaneProcess): Promise<PromptOutcome> {
  const { status } = pane
  const wasWorking = status.current.state === 'working'
  const showsTurns = status.isCertain && !wasWorking
  const pressedAt = performance.now()
  write('\r', true)
  const hasBegun = (): boolean =>
    hasPrintedSince(process, pressedAt) &&
    (!showsTurns || status.hasSignalledSinceEnter || isInTurn(status.current.state))
  await holdsSoon(() => hasBegun() || pane.process !== process)
  if (pane.process !== process && status.current.state !== 'done') throw new Error(PROMPT_ERRORS.ended)
  if (!hasBegun()) throw new Error(PROMPT_ERRORS.notBegun)
  return wasWorking ? 'queued' : 'delivered'
}

function hasPrintedSince(process: PaneProcess, time: number): boolean {
  return process.quietMs < performance.now() - time
}

async function holdsSoon(condition: () => boolean | Promise<boolean>, signal?: AbortSignal): Promise<boolean> {
  for (const deadline = performance.now() + ANSWER_MS; performance.now() < deadline;) {
    await sleep(POLL_MS, null, { signal })
    if (await condition()) return true
  }
  return false
}
