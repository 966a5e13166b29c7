// Types into a pane on someone's behalf, at a moment when its program will take it as a person's typing.
import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import pLimit, { type LimitFunction } from 'p-limit'
import { bracketed } from '../../shared/terminal/paste.ts'
import { CLOSING_COSTS, notRunningText } from '../../shared/words/panes.ts'
import type { PaneProcess } from './pane-process.ts'
import type { Pane } from './pane.ts'

/** A program that has just started prints in bursts, and may discard what is typed before it has finished. */
const START = { quietMs: 300, longestMs: 5000 }

/** An agent takes an Enter that follows closely on other input for a line break in a paste. */
const ENTER_DELAY_MS = 150

/** A pane that takes longer to start is waiting for something, which its card names. */
const LAUNCH_MS = 20_000

const POLL_MS = 25

const turns = new WeakMap<Pane, LimitFunction>()

/** Pastes text, and then presses Enter if asked to. Rejects unless the program runs, or is about to. */
export function typeInto(pane: Pane, text: string, pressEnter: boolean, signal: AbortSignal): Promise<void> {
  const inTurn = turns.get(pane) ?? pLimit(1)
  turns.set(pane, inTurn)
  return inTurn(async () => {
    const process = await untilListening(pane, signal)
    const write = (data: string): void => {
      if (pane.process !== process) throw new Error(notRunningText(pane.view.phase))
      pane.write(data, true)
    }
    const lines = text.replace(/\r?\n/g, '\r')
    if (lines) write((await pane.screen.wantsBracketedPaste()) ? bracketed(lines) : lines)
    if (!pressEnter) return
    if (lines && !process.shellHasTerminal) await sleep(ENTER_DELAY_MS)
    write('\r')
  })
}

/** Runs a line at a shell's prompt, after a Ctrl-C if something has been typed there. */
export async function enterInShell(pane: Pane, line: string): Promise<void> {
  const job = await pane.process?.foregroundJob()
  if (job) throw new Error(CLOSING_COSTS.job(job))
  if (pane.status.hasDraft) {
    // A shell discards what it reads together with Ctrl-C, so the line waits for the next prompt.
    const answered = once(pane.screen, 'written', { signal: AbortSignal.timeout(START.longestMs) })
    pane.write('\x03', false)
    await answered.catch(() => {})
    await sleep(START.quietMs)
  }
  await typeInto(pane, line, true, new AbortController().signal)
}

async function untilListening(pane: Pane, signal: AbortSignal): Promise<PaneProcess> {
  const deadline = performance.now() + LAUNCH_MS
  while ((pane.state === 'restoring' || pane.state === 'starting') && performance.now() < deadline)
    await sleep(POLL_MS, null, { signal })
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
  return process
}
