import * as z from 'zod'
import { id, name, nothing, path } from './fields.ts'

const home = z.strictObject({ homeId: id })

export const homeCalls = {
  'home.add': z.strictObject({ path }),
  'home.create': z.strictObject({ name: name.min(1, 'Give the home a name.') }),
  'home.remove': home,
  /** Measures each history, and asks Codex for each home's rate limits. */
  'home.refresh-all': nothing,
  /** Trusts the folder of the active workspace. */
  'home.trust': home,
  'index.act': z.strictObject({
    key: id,
    action: z.enum(['retry', 'restart-claimant', 'rebuild', 'start-anyway', 'release-lock']),
  }),
}
