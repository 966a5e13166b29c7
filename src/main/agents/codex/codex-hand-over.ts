// How Codex takes a conversation: from another home as its own earlier turns, and from another agent as a file.

import * as z from 'zod'
import type { CodexOptions } from '../../../shared/codex/panes.ts'
import { HAND_OVER_WORDS } from '../../../shared/words/hand-over.ts'
import { refusalIn } from '../../codex/app-server/thread-calls.ts'
import { shortCall } from '../../codex/recovery/short-call.ts'
import type { HandOver } from '../hand-over.ts'
import type { StartOptions } from '../options/start-options.ts'
import type { CodexServices } from './codex-services.ts'
import { locateHomeFor } from './pane-home.ts'
import { usageLimitIn } from './usage-limit.ts'

/** A new home is indexed in a second or two. A wedged one may take a quarter of an hour. */
const INDEX_WAIT_MS = 20_000

const startedSchema = z.object({ thread: z.object({ id: z.string() }) })

type Options = CodexOptions & StartOptions

export function codexHandOver(services: CodexServices): HandOver<Options, string> {
  return {
    startsAnew: ({ start }) => start === 'new',
    resetTimeIn: (error, saidAt) => usageLimitIn(error, new Date(saidAt)).resetsAt,
    accountOf: async (options, place) => (await locateHomeFor(services, options, place)).path,
    // Its sandbox reads everywhere.
    readableFolder: async (account, { host }) => host.path.join(account, 'tmp'),

    async importTurns(options, place, { items, title }, signal) {
      const home = await locateHomeFor(services, options, place)
      const late = AbortSignal.timeout(INDEX_WAIT_MS)
      const call = { label: 'Continuing a conversation', signal: AbortSignal.any([signal, late]) }
      let isReady = false
      return shortCall(services.recovery, home, call, async (server) => {
        isReady = true
        const threadId = (await server.request('thread/start', { cwd: place.cwd }, startedSchema)).thread.id
        await server.request('thread/inject_items', { threadId, items }, z.unknown())
        if (title) await server.request('thread/name/set', { threadId, name: title }, z.unknown()).catch(refusalIn)
        return threadId
      }).catch((error: unknown) =>
        Promise.reject(late.aborted && !isReady ? new Error(HAND_OVER_WORDS.notReady(home.path)) : error),
      )
    },
  }
}
