import * as z from 'zod'
import { id, nothing, windowCall } from '../calls/fields.ts'
import type { AddOutcome } from './homes.ts'

/** As the user typed it. What is wrong with it is said in Tender's own words. */
const typed = z.string().max(10_000)
const home = z.strictObject({ homeId: id })
const indexAction = z.enum(['retry', 'restart-claimant', 'rebuild', 'start-anyway', 'release-lock'])

export const homeCalls = {
  'home.add': windowCall(z.strictObject({ path: typed, evenIfUnused: z.boolean().optional() }), z.custom<AddOutcome>()),
  /** Gives the keys that a copy of the config leaves out. */
  'home.create': windowCall(z.strictObject({ name: typed, withConfig: z.boolean().optional() }), z.array(z.string())),
  'home.rename': windowCall(home.extend({ name: typed })),
  /** Says where a home's folder is now. */
  'home.locate': windowCall(home.extend({ path: typed })),
  'home.remove': windowCall(home),
  'home.add-back': windowCall(home),
  'home.check': windowCall(home),
  /** Asks Codex for one home's rate limits. The answer comes in the home's view. */
  'home.refresh-allowance': windowCall(home),
  /** Measures each history, and asks Codex for each home's account and rate limits. */
  'home.refresh-all': windowCall(nothing),
  /** Trusts a workspace's folder. */
  'home.trust': windowCall(home.extend({ workspaceId: id })),
  'index.act': windowCall(z.strictObject({ key: id, action: indexAction })),
}
