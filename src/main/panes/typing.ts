// Types into a pane on someone's behalf, at a moment when its program will take it as a person's typing.
import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import pLimit, { type LimitFunction } from 'p-limit'
import { isKeyName, type KeyName } from '../../shared/keys.ts'
import { bracketed } from '../../shared/terminal/paste.ts'
import { ENDING_COSTS } from '../../shared/words/ending.ts'
import { notRunningText } from '../../shared/words/panes.ts'
import { TYPING_REFUSALS } from '../../shared/words/typing.ts'
import { hasAppeared, type InputState, inputStateOf, promptBoxOf, showsDialog } from './dialogs.ts'
import type { PaneParts } from './pane-parts.ts'
import type { PaneProcess } from './pane-process.ts'
import type { PromptBox } from './program.ts'

/** A program that has just started prints in bursts, and may discard what is typed before it has finished. */
const START = { quietMs: 300, longestMs: 5000 }

/** An Enter that follows closely on a paste is taken for a line break in it. For Gemini CLI that lasts until it has redrawn twice. */
export const ENTER_DELAY_MS = { program: 150, agent: 1000 }

/** The longest wait for a program to show what it was sent. One that shows nothing is then taken to have read it. */
const ECHO_MS = 3000

/** A pane that takes longer to start is waiting for something, which its card names. */
const LAUNCH_MS = 20_000

/** The longest wait for a known agent that is loading to show its prompt. */
const RECOGNISE_MS = 10_000

/** Keys that come together are taken for a paste, or after Escape for Alt. Node's readline waits 500 ms for such a key. */
const KEY_MS = { echo: 600, gap: 100 }

/** How long a dialog stands before it is sent a key. Claude Code ignores keys for an approval's first 150 ms. */
const NEW_DIALOG_MS = 400

/** While the cursor is in such a word an agent offers files or skills, and Enter picks one. A space ends the word. */
const ENDS_IN_MENTION = /(?<!\S)[@$]\S*$/

const POLL_MS = 25

const KEY_SEQUENCES: Record<KeyName, string> = {
  enter: '\r',
  escape: '\x1b',
  tab: '\t',
  up: '\x1b[A',
  down: '\x1b[B',
  right: '\x1b[C',
  left: '\x1b[D',
  'ctrl-c': '\x03',
}

const queues = new WeakMap<PaneParts, LimitFunction>()

/**
 * Pastes text, and then presses Enter if asked to. Rejects unless the program runs, or is about to, and while an agent
 * is at a dialog: text must never answer one.
 */
export async function typeInto(pane: PaneParts, text: string, pressEnter: boolean, signal: AbortSignal): Promise<void> {
  while (pane.program.isTypingFirstPrompt && pane.status.current.state !== 'needs-you')
    await sleep(POLL_MS, null, { signal })
  return enqueue(pane, signal, async (write, process) => {
    const box = await promptBoxOf(pane)
    const lines = pasteOf(text, box !== null && pressEnter)
    const before = await untilRecognised(pane, box, signal)
    if (before.kind === 'dialog') throw new Error(TYPING_REFUSALS.atDialog(pane.id, before.question))
    const { wantsBracketedPaste } = before.screen
    if (lines) write(wantsBracketedPaste ? bracketed(lines) : lines, true)
    if (!pressEnter) return
    if (lines && !process.shellHasTerminal) {
      // A busy agent would read the Enter together with the text, however late that is.
      if (wantsBracketedPaste) await untilOutput(pane)
      const isAgent = box !== null || pane.view.agentId !== null
      await sleep(box?.enterDelayMs ?? ENTER_DELAY_MS[isAgent ? 'agent' : 'program'], null, { signal })
    }
    const after = await inputStateOf(pane, box)
    if (after.kind === 'dialog') throw new Error(TYPING_REFUSALS.dialogCame(pane.id))
    if (after.kind === 'unrecognised' && !hasAppeared(text, before.screen, after.screen))
      throw new Error(TYPING_REFUSALS.notTaken(pane.id))
    write('\r', true)
  })
}

/** A text as a terminal pastes it. */
export function pasteOf(text: string, isPrompt: boolean): string {
  return text.replace(/\r?\n/g, '\r') + (isPrompt && ENDS_IN_MENTION.test(text) ? ' ' : '')
}

/** Presses keys one by one. Each is a name from `KEY_NAMES`, or a character. */
export function pressKeys(pane: PaneParts, keys: string[], signal: AbortSignal): Promise<void> {
  return enqueue(pane, signal, async (write, process) => {
    for (const key of keys) {
      if (showsDialog(await pane.screen.visible()) || pane.status.current.state === 'needs-you')
        await sleep(Math.max(0, NEW_DIALOG_MS - process.quietMs), null, { signal })
      const { wantsApplicationArrows } = await pane.screen.visible()
      const data = isKeyName(key) ? KEY_SEQUENCES[key] : key
      write(wantsApplicationArrows ? data.replace('\x1b[', '\x1bO') : data, key === 'enter' || !isKeyName(key))
      await untilOutput(pane, KEY_MS.echo)
      await sleep(KEY_MS.gap, null, { signal })
    }
  })
}

/** Runs a line at a shell's prompt, after a Ctrl-C if something has been typed there. */
export async function enterInShell(pane: PaneParts, line: string): Promise<void> {
  const job = await pane.process?.foregroundJob()
  if (job) throw new Error(ENDING_COSTS.jobs([{ name: job, isSuspended: false }]))
  if (pane.status.hasDraft) {
    // A shell discards what it reads together with Ctrl-C, so the line waits for the next prompt.
    pane.write('\x03', false)
    await untilOutput(pane)
    await sleep(START.quietMs)
  }
  await typeInto(pane, line, true, new AbortController().signal)
}

/** Runs `type` once the program reads input, and after all that was asked to be typed into the pane before. */
export function enqueue<T>(
  pane: PaneParts,
  signal: AbortSignal,
  type: (write: PaneParts['write'], process: PaneProcess) => Promise<T>,
): Promise<T> {
  const limit = queues.get(pane) ?? pLimit(1)
  queues.set(pane, limit)
  return limit(async () => {
    const process = await untilReadingInput(pane, signal)
    return type((data, typed) => {
      if (pane.process !== process) throw new Error(notRunningText(pane.view.phase))
      pane.write(data, typed)
    }, process)
  })
}

/** Waits for a known agent to show its prompt or a dialog, but not for long. */
async function untilRecognised(pane: PaneParts, box: PromptBox | null, signal: AbortSignal): Promise<InputState> {
  const deadline = performance.now() + RECOGNISE_MS
  for (;;) {
    const state = await inputStateOf(pane, box)
    if (state.kind !== 'unrecognised' || performance.now() > deadline || !pane.process) return state
    await sleep(POLL_MS, null, { signal })
  }
}

/** Waits until the program answers what was just written to it, but not for long. */
async function untilOutput({ screen }: PaneParts, ms = ECHO_MS): Promise<void> {
  await once(screen, 'written', { signal: AbortSignal.timeout(ms) }).catch(() => {})
}

async function untilReadingInput(pane: PaneParts, signal: AbortSignal): Promise<PaneProcess> {
  const deadline = performance.now() + LAUNCH_MS
  while ((pane.state === 'restoring' || pane.state === 'starting') && performance.now() < deadline) {
    const { phase } = pane.view
    if (phase.kind === 'options-missing') throw new Error(TYPING_REFUSALS.optionsMissing(pane.id, phase.cause))
    await sleep(POLL_MS, null, { signal })
  }
  const { process } = pane
  if (!process) throw new Error(notRunningText(pane.view.phase))
  // A command may never print. A shell or an agent shows a prompt.
  const printsFirst = pane.saved.spec.kind !== 'command'
  const isSettled = (): boolean => {
    const { ageMs, quietMs } = process
    const { isLoading } = pane.program
    if (ageMs > (isLoading === undefined ? START.longestMs : LAUNCH_MS)) return true
    return !isLoading && quietMs > START.quietMs && (process.lastOutput !== '' || !printsFirst)
  }
  while (!process.hasBeenTypedInto && !isSettled()) await sleep(POLL_MS, null, { signal })
  process.hasBeenTypedInto = true
  await process.noteHelpers()
  return process
}
