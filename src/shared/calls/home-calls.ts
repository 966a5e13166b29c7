import * as z from 'zod'
import type { AddOutcome } from '../homes.ts'
import { id, nothing } from './fields.ts'

/** As the user typed it. What is wrong with it is said in Tender's own words. */
const typed = z.string().max(10_000)
const home = z.strictObject({ homeId: id })

export const homeCalls = {
  'home.add': z.strictObject({ path: typed, evenIfUnused: z.boolean().optional() }),
  'home.create': z.strictObject({ name: typed }),
  'home.remove': home,
  'home.add-back': home,
  'home.check': home,
  /** Measures each history, and asks Codex for each home's rate limits. */
  'home.refresh-all': nothing,
  /** Trusts the folder of the active workspace. */
  'home.trust': home,
  'index.act': z.strictObject({
    key: id,
    action: z.enum(['retry', 'restart-claimant', 'rebuild', 'start-anyway', 'release-lock']),
  }),
}

export interface HomeResults {
  'home.add': AddOutcome
}
