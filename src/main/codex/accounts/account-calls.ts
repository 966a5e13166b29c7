import * as z from 'zod'
import type { Account } from '../../../shared/codex/homes.ts'
import type { RateLimits } from '../../../shared/codex/rate-limits.ts'
import { RequestRefused } from '../app-server/app-server.ts'
import type { Home } from '../home/home.ts'
import type { Recovery } from '../recovery/recovery.ts'
import { shortCall, type ShortCallOptions } from '../recovery/short-call.ts'

export type CallOptions = Pick<ShortCallOptions, 'signal' | 'onDeferred'>

const windowSchema = z
  .object({ usedPercent: z.number(), windowDurationMins: z.number().nullish(), resetsAt: z.number().nullish() })
  .transform(({ usedPercent, windowDurationMins, resetsAt }) => ({
    usedPercent,
    minutes: windowDurationMins ?? null,
    resetsAt: resetsAt ? resetsAt * 1000 : null,
  }))
  .nullish()

const rateLimitsSchema = z.object({
  rateLimits: z.object({ planType: z.string().nullish(), primary: windowSchema, secondary: windowSchema }),
})

const accountSchema = z.object({
  account: z.object({ type: z.string(), email: z.string().nullish(), planType: z.string().nullish() }).nullish(),
  requiresOpenaiAuth: z.boolean(),
})

/** Asks Codex whom a home is signed in as. Tender itself never reads the saved sign-in. */
export function readAccount(recovery: Recovery, home: Home, options: CallOptions = {}): Promise<Account> {
  return shortCall(recovery, home, { ...options, label: 'Reading the account' }, async (server): Promise<Account> => {
    const answer = await server
      .request('account/read', { refreshToken: false }, accountSchema)
      .catch((error: unknown) => {
        // New Codex first asks ChatGPT about the account's workspace.
        if (error instanceof RequestRefused && /routing discovery (failed|timed out)/.test(error.message)) return null
        throw error
      })
    if (!answer) return { kind: 'unreachable' }
    const { account, requiresOpenaiAuth } = answer
    if (!account) return { kind: requiresOpenaiAuth ? 'signed-out' : 'not-needed' }
    return { kind: 'signed-in', method: account.type, email: account.email ?? null, plan: account.planType ?? null }
  })
}

export function readRateLimits(recovery: Recovery, home: Home, options: CallOptions = {}): Promise<RateLimits> {
  return shortCall<RateLimits>(recovery, home, { ...options, label: 'Reading rate limits' }, async (server) => {
    try {
      const { rateLimits } = await server.request('account/rateLimits/read', undefined, rateLimitsSchema)
      const windows = [rateLimits.primary, rateLimits.secondary].flatMap((window) => window ?? [])
      return { kind: 'limits', plan: rateLimits.planType ?? null, windows }
    } catch (error) {
      if (!(error instanceof RequestRefused && error.message.includes('authentication required'))) throw error
      return { kind: error.message.startsWith('chatgpt') ? 'no-plan' : 'signed-out' }
    }
  })
}

/** Has Codex mark a folder of the home's host as trusted in its own config. */
export async function trustFolder(recovery: Recovery, home: Home, folder: string, call?: CallOptions): Promise<void> {
  // Codex looks a folder up by its real path. As part of the value, that needs no quoting.
  const value = { [await home.host.realPath(folder)]: { trust_level: 'trusted' } }
  await shortCall(recovery, home, { ...call, label: `Trusting ${folder}` }, (server) =>
    server.request('config/value/write', { keyPath: 'projects', value, mergeStrategy: 'upsert' }, z.unknown()),
  )
}
