import type { Continuation } from '../../shared/continuations.ts'
import type { Shutdown } from '../process/shutdown.ts'
import type { Services } from './services.ts'

/** Nothing signals that an agent in a shell has been killed, or that a reset has come near. */
const RECHECK_MS = 60_000

/** A reset this near is waited for awake. It covers the five-hour limits, and not the weekly ones. */
const NEAR_RESET_MS = 6 * 3_600_000

/** Holds a lock against idle sleep while an agent works, or is about to continue. `lock` gives what releases it. */
export function keepAwake(
  { workbench, preferences, continuations }: Pick<Services, 'workbench' | 'preferences' | 'continuations'>,
  shutdown: Pick<Shutdown, 'add'>,
  lock: () => () => void,
): void {
  let release: (() => void) | null = null
  const isWorking = (): boolean =>
    workbench.panes.some(
      ({ status, process }) => status.current.state === 'working' && process !== null && !process.shellHasTerminal,
    )
  const update = (): void => {
    const isWanted = preferences.settings.keepAwake && (isWorking() || continuations.current.some(isAboutToContinue))
    if (isWanted) release ??= lock()
    else {
      release?.()
      release = null
    }
  }
  for (const part of [workbench, preferences, continuations] as NodeJS.EventEmitter[]) part.on('change', update)
  const timer = setInterval(update, RECHECK_MS).unref()
  shutdown.add('release', 'stop keeping the machine awake', () => clearInterval(timer))
  update()
}

/** It holds until the turn has begun, since a machine that has been idle for hours sleeps as soon as it may. */
function isAboutToContinue({ step }: Continuation): boolean {
  if (step.kind === 'reset') return step.at - Date.now() < NEAR_RESET_MS
  return step.kind === 'sending' && (step.wait === null || step.wait.kind === 'start')
}
