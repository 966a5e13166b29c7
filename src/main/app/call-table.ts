import type * as z from 'zod'
import type { desktopCalls } from '../../shared/calls/app-calls.ts'
import { type CallName, CALLS } from '../../shared/calls/contract.ts'
import { messageOf } from '../../shared/errors.ts'
import { CallError, type CallContext, type Handlers } from './calls.ts'
import { appHandlers } from './handlers/app-handlers.ts'
import { findingHandlers } from './handlers/finding-handlers.ts'
import { handOverHandlers } from './handlers/hand-over-handlers.ts'
import { historyHandlers } from './handlers/history-handlers.ts'
import { homeHandlers } from './handlers/home-handlers.ts'
import { overviewHandlers } from './handlers/overview-handlers.ts'
import { paneHandlers } from './handlers/pane-handlers.ts'
import { promptHandlers } from './handlers/prompt-handlers.ts'
import { reviewHandlers } from './handlers/review-handlers.ts'
import { taskHandlers } from './handlers/task-handlers.ts'
import { terminalHandlers } from './handlers/terminal-handlers.ts'
import { workspaceHandlers } from './handlers/workspace-handlers.ts'
import { worktreeHandlers } from './handlers/worktree-handlers.ts'
import type { Services } from './services.ts'

/** Makes a call. It rejects only with a `CallError`. */
export type CallTable = (name: unknown, input: unknown, context: CallContext) => Promise<unknown>

/** The one place where a call arrives, from the window or the socket, and where its caller and input are checked. */
export function callTable(services: Services, desktop: Handlers<keyof typeof desktopCalls>): CallTable {
  const handlers: Handlers = {
    ...desktop,
    ...appHandlers(services),
    ...workspaceHandlers(services),
    ...worktreeHandlers(services),
    ...paneHandlers(services),
    ...terminalHandlers(services),
    ...overviewHandlers(services),
    ...promptHandlers(services),
    ...reviewHandlers(services),
    ...homeHandlers(services),
    ...findingHandlers(services),
    ...historyHandlers(services),
    ...handOverHandlers(services),
    ...taskHandlers(services),
  }
  return async (name, input, context) => {
    if (!isCallName(name)) throw new CallError('no-such-call', 'Refused: there is no such call.')
    const { caller } = context.connection
    if (!CALLS[name].callers.includes(caller))
      throw new CallError('forbidden', `Refused: ${name} is not for the ${caller}.`)
    const parsed = CALLS[name].input.safeParse(input, { error: lengthText })
    if (!parsed.success) throw new CallError('bad-input', `Refused: ${parsed.error.issues[0]?.message}`)
    try {
      return (await Reflect.apply(handlers[name], null, [parsed.data, context])) as unknown
    } catch (error) {
      if (error instanceof CallError) throw error
      if (context.signal.aborted) throw new CallError('cancelled', 'The call was cancelled.')
      // Any other error has a message for the user. These two are Tender's own bugs.
      if (error instanceof TypeError || error instanceof RangeError) services.run.log(`${name} failed`, error)
      throw new CallError('failed', messageOf(error))
    }
  }
}

/** The error for a text that is empty or too long. Unlike zod's, it names the field. A schema's own message wins. */
function lengthText(issue: z.core.$ZodRawIssue): string | undefined {
  const name = issue.path?.findLast((key) => typeof key === 'string')
  if (!name || typeof issue.input !== 'string') return undefined
  if (issue.code === 'too_big') return `${name} is longer than ${issue.maximum} characters.`
  return issue.input === '' ? `${name} is empty.` : undefined
}

function isCallName(name: unknown): name is CallName {
  return typeof name === 'string' && Object.hasOwn(CALLS, name)
}
