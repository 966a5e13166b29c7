import { constants } from 'node:os'
import { isatty } from 'node:tty'
import type { Children, ChildSpec } from '../main/process/children.ts'
import { ENDING_SIGNALS, type Shutdown } from '../main/process/shutdown.ts'
import { inThisTerminal } from '../main/process/spawners.ts'
import type { Exit } from '../shared/processes.ts'
import { terminalStreams } from './console-streams.ts'
import { EXIT } from './context.ts'

/** Runs a child in the foreground. Meanwhile SIGINT goes to the child, and does not end Tender. */
export async function runInTerminal(children: Children, spec: Omit<ChildSpec, 'role'>): Promise<Exit> {
  const spawner = inThisTerminal(terminalStreams())
  const { child, process: held } = await children.start({ ...spec, role: 'terminal' }, spawner)
  const listeners = process.listeners('SIGINT')
  // A terminal's Ctrl-C has reached the child already. Until it has been waited for, its PID is its own.
  const hasTerminal = process.platform === 'win32' || [0, 1, 2].some((descriptor) => isatty(descriptor))
  const pass = (): void => void (hasTerminal || process.kill(held.pid, 'SIGINT'))
  // With no listener at all, even for a moment, the signal would kill Tender.
  process.on('SIGINT', pass)
  for (const listener of listeners) process.off('SIGINT', listener)
  await child.exited
  for (const listener of listeners) process.on('SIGINT', listener)
  process.off('SIGINT', pass)
  return child.ended
}

/** Ends as the child did. A signal that would dump core or start a debugger becomes the status 128 + its number. */
export async function endLike({ code, signal }: Exit, shutdown: Shutdown): Promise<number> {
  const fatal = [...ENDING_SIGNALS, 'SIGKILL' as const].find((name) => name === signal)
  if (fatal) await shutdown.endBy(fatal)
  return signal ? 128 + constants.signals[signal as NodeJS.Signals] : (code ?? EXIT.failed)
}
