import type { Command } from '../../hosts/host.ts'
import type { Run } from '../../process/run.ts'
import { AppServer } from '../app-server/app-server.ts'
import { CodexError } from '../home/failure.ts'
import type { Home } from '../home/home.ts'
import { appServerCommand, assertSameHome } from './claimant.ts'
import type { Recovery } from './recovery.ts'
import { approachGate } from './start-gate.ts'

/** A call may go to the network, but the index is ready, so nothing else takes long. */
const ANSWER_MS = 30_000

export interface ShortCallOptions {
  label: string
  signal?: AbortSignal
  /** Called if the call has to wait for the index. */
  onDeferred?(): void
  /** The stand-by that must not be handed back while the call runs. */
  standBy?: string
  /** For each request. */
  timeoutMs?: number
}

/** Runs `use` on an app-server of its own, once the home's index is ready, however long that takes. */
export async function shortCall<T>(
  recovery: Recovery,
  home: Home,
  options: ShortCallOptions,
  use: (server: AppServer) => Promise<T>,
): Promise<T> {
  const gate = await approachGate(recovery, home, { retry: false })
  // The gate checks each file only once. The user did not ask for this start, so check for newer damage too.
  await gate.supervisor.verify()
  const { failure, verdict: found } = gate.supervisor.status
  // There is no index to wait for: it is complete, and something else is wrong.
  if (failure && found.state === 'ready') throw new CodexError(failure.kind, failure.detail, failure.paths)
  if (!gate.supervisor.isOpen) options.onDeferred?.()
  await gate.opened(options.signal)

  const { verdict } = gate.supervisor.status
  const namesIndex = gate.home.overridden || (verdict.state === 'ready' && home.sqliteHome !== home.path)
  return withAppServer(recovery.run, home, appServerCommand(home, gate.executable, namesIndex), options, use)
}

/** Runs `use` on an app-server whose index the caller knows to be ready and sound. */
export async function withAppServer<T>(
  run: Run,
  home: Home,
  command: Command,
  { label, standBy, timeoutMs = ANSWER_MS }: ShortCallOptions,
  use: (server: AppServer) => Promise<T>,
): Promise<T> {
  const spec = { host: home.host, command, role: 'call', subject: home.key, label, standBy } as const
  const server = await AppServer.start(run.children, spec)
  server.answerWithinMs = timeoutMs
  try {
    await assertSameHome(home, (await server.initialize()).codexHome)
    return await use(server)
  } finally {
    await server.close()
  }
}
