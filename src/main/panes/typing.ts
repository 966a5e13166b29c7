// Types into a pane on someone's behalf, at a moment when its program will take it as a person's typing.
import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import pLimit, { type LimitFunction } from 'p-limit'
import { bracketed } from '../../shared/terminal/paste.ts'
import { ENDING_COSTS } from '../../shared/words/ending.ts'
import { notRunningText } from '../../shared/words/panes.ts'
import type { PaneProcess } from './pane-process.ts'
import type { Pane } from './pane.ts'

/** A program that has just started prints in bursts, and may discard what is typed before it has finished. */
const START = { quietMs: 300, longestMs: 5000 }

/** An Enter that follows closely on a paste is taken for a line break in it. For Gemini CLI that lasts until it has redrawn twice. */
const ENTER_DELAY_MS = { program: 150, agent: 1000 }

/** The longest wait for a program to show what it was sent. One that shows nothing is then taken to have read it. */
const ECHO_MS = 3000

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
    const isBracketed = await pane.screen.wantsBracketedPaste()
    if (lines) write(isBracketed ? bracketed(lines) : lines)
    if (!pressEnter) return
    if (lines && !process.shellHasTerminal) {
      // A busy agent would read the Enter together with the text, however late that is.
      if (isBracketed) await untilOutput(pane)
      await sleep(pane.view.agentId === null ? ENTER_DELAY_MS.program : ENTER_DELAY_MS.agent)
    }
    write('\r')
  })
}

/** Runs a line at a shell's prompt, after a Ctrl-C if something has been typed there. */
export async function enterInShell(pane: Pane, line: string): Promise<void> {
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

/** Waits until the program answers what was just written to it, but not for long. */
async function untilOutput({ screen }: Pane): Promise<void> {
  await once(screen, 'written', { signal: AbortSignal.timeout(ECHO_MS) }).catch(() => {})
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
