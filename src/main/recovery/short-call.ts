import { AppServer } from '../codex/app-server.ts'
import { CodexError } from '../codex/failure.ts'
import type { Home } from '../codex/home.ts'
import { appServerCommand, checkHome } from './claimant.ts'
import type { Recovery } from './recovery.ts'
import { approachGate } from './start-gate.ts'

/** A call may go to the network, but the index is ready, so nothing else takes long. */
const SHORT_CALL_MS = 30_000

export interface ShortCallOptions {
  label: string
  signal?: AbortSignal
  /** Called if the call has to wait for the index. */
  onDeferred?(): void
  timeoutMs?: number
}

/** Runs `use` on an app-server of its own, once the home's index is ready, however long that takes. */
export async function shortCall<T>(
  recovery: Recovery,
  home: Home,
  { label, signal, onDeferred, timeoutMs = SHORT_CALL_MS }: ShortCallOptions,
  use: (server: AppServer) => Promise<T>,
): Promise<T> {
  const gate = await approachGate(recovery, home, { retry: false })
  if (!gate.supervisor.isOpen) onDeferred?.()
  await gate.opened(signal)

  // Any app-server rebuilds a corrupt database without asking.
  const { verdict } = gate.supervisor.status
  const database = verdict.state === 'uninspectable' ? null : verdict.database
  const damage = database && (await home.reader.findDamage(database))
  if (database && damage) throw new CodexError('damaged', damage, [database])

  const command = appServerCommand(home, gate.executable)
  const server = await AppServer.start(recovery.run.children, {
    host: home.host,
    command,
    role: 'call',
    subject: home.key,
    label,
  })
  let timedOut = false
  const timer = setTimeout(() => {
    timedOut = true
    void server.child.stop()
  }, timeoutMs)
  try {
    await checkHome(home, (await server.initialize()).codexHome)
    return await use(server)
  } catch (error) {
    throw timedOut ? new Error(`Codex did not answer within ${timeoutMs / 1000} s.`) : error
  } finally {
    clearTimeout(timer)
    await server.close()
  }
}
