// Asks Claude Code which conversations its processes hold. `claude agents --json` needs no hook, so a user's own settings
// are left as they are, and it also covers a Claude Code that Tender did not start.
import { setTimeout as sleep } from 'node:timers/promises'
import * as z from 'zod'
import type { AgentState } from '../../../shared/agent-status.ts'
import type { ConversationState } from '../../../shared/conversations.ts'
import { findCommand } from '../../panes/plain-programs.ts'
import { runChild } from '../../process/run-child.ts'
import type { RunningAgent } from '../command-line/dialect.ts'
import { findShownConversation } from '../command-line/shown-conversation.ts'
import { reportOf } from '../command-line/turn-report.ts'

const LIST_TIMEOUT_MS = 10_000

/** How often a turn in the background is looked at. Each look starts a process. */
const POLL_MS = 2000

/** A conversation that is being moved to the background is listed a moment later. */
const MOST_MISSES = 5

const sessionsSchema = z.array(
  z.object({ pid: z.number(), sessionId: z.string(), kind: z.string(), status: z.string() }).partial(),
)

/** After `←`, the pane's process is no longer listed: it only shows a conversation that runs in the background. */
export async function findClaudeConversation(running: RunningAgent): Promise<string | null | undefined> {
  const [sessions, { owned }] = await Promise.all([listSessions(running), running.process.child.survey()])
  const own = sessions.filter(({ pid, kind }) => kind === 'interactive' && owned.some((entry) => entry.pid === pid))
  if (own.length === 1) return own[0]?.sessionId
  const movedTo = (await stateOf(running, running.conversation))?.continuedIn ?? null
  if ((await stateOf(running, movedTo))?.updatedAt) return movedTo
  const inBackground = sessions.filter(({ kind }) => kind === 'background')
  // A suspended Claude Code in the same shell is among the pane's processes too.
  const ids = [...own, ...inBackground].flatMap(({ sessionId }) => sessionId ?? [])
  return findShownConversation(running, ids)
}

/** Tells the pane of a turn that was left with `←`, until it ends. Claude Code signals only what is on its screen. */
export async function followLeftTurn(running: RunningAgent): Promise<void> {
  const { link, signal, conversation: first } = running
  if (first === null) return
  let id = first
  const tell = (state: AgentState | null, message?: string): void =>
    link.tell({ type: 'background', id: first, state: running.shows(id) ? null : state, message })
  tell('working')
  for (let misses = 0; misses < MOST_MISSES; await sleep(POLL_MS, null, { signal })) {
    id = (await stateOf(running, id))?.continuedIn ?? id
    const [sessions, state] = await Promise.all([listSessions(running), stateOf(running, id)])
    signal.throwIfAborted()
    const report = state && reportOf(state)
    if (report?.state === 'done' || report?.state === 'failed') return tell(report.state, report.message)
    const status = sessions.find(({ sessionId }) => sessionId === id)?.status
    misses = status === 'busy' || status === 'waiting' ? 0 : misses + 1
    if (status === 'waiting') tell('needs-you', report?.message)
    else tell('working')
  }
  tell(null)
}

/** Empty if this Claude Code cannot list them, or is not on the PATH. */
async function listSessions(running: RunningAgent): Promise<z.infer<typeof sessionsSchema>> {
  const { link, services, signal, dialect } = running
  const { host } = link
  try {
    const command = await findCommand(
      host,
      [dialect.id, 'agents', '--json'],
      link.now().cwd,
      await running.environment(),
    )
    const job = { host, command, subject: dialect.id, label: 'claude agents', isQuery: true, signal }
    return sessionsSchema.parse(JSON.parse((await runChild(services.run.children, job, LIST_TIMEOUT_MS)).stdout))
  } catch {
    return []
  }
}

async function stateOf(
  { services, dialect, account }: RunningAgent,
  id: string | null,
): Promise<ConversationState | null> {
  return id === null ? null : services.conversations.stateOf({ agent: dialect.id, account, id })
}
