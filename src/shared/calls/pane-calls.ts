import * as z from 'zod'
import { AGENT_STATE_NAMES } from '../agent-status.ts'
import { isKey, MOST_KEYS } from '../keys.ts'
import { type WorkAtStake, WAIT_STATES } from '../panes.ts'
import { agentSpecSchema, paneSpecSchema, paneSummarySchema, sizeSchema } from '../schemas/panes.ts'
import { argumentsSchema } from '../schemas/settings.ts'
import type { Followed } from '../terminal/following.ts'
import { agreed, anyCall, id, name, nothing, path, socketCall, windowCall } from './fields.ts'

/** A paste beyond this is an accident, and a pty would take minutes to read it. */
const input = z.string().max(16 * 1024 * 1024, 'Tender pastes at most 16 MiB at a time.')

const pane = z.strictObject({ paneId: id })
const direction = z.enum(['row', 'column'])
const waitState = z.enum(WAIT_STATES)

const action = z.discriminatedUnion('type', [
  z.strictObject({ type: z.enum(['dismiss-note', 'accept-offer', 'dismiss-offer', 'start-anew', 'go-on']) }),
  // The agent's adapter checks the payload.
  z.strictObject({ type: z.literal('agent'), agent: id, payload: z.unknown() }),
])

export const paneCalls = {
  /** Gives the pane's id. With no workspace, one is opened on the user's home folder. Without `split`, it gets a tab. */
  'pane.open': anyCall(
    z.strictObject({
      workspaceId: id.nullable(),
      spec: paneSpecSchema,
      split: z.strictObject({ besidePaneId: id, direction }).nullish(),
      name: name.optional(),
      cwd: path.optional(),
      prompt: z.string().max(100_000).optional(),
      focus: z.boolean(),
    }),
    z.string(),
  ),
  /** The pane that an agent's id or a profile's name stands for, with the user's arguments. It holds none of their secrets. */
  'agent.spec': anyCall(
    z.strictObject({ agentId: z.string(), args: argumentsSchema.optional(), hasPrompt: z.boolean().optional() }),
    agentSpecSchema,
  ),
  'pane.list': socketCall(nothing, z.array(paneSummarySchema)),
  /** Without `force`, it refuses if that would interrupt something. */
  'pane.close': anyCall(pane.extend({ force: z.boolean() })),
  /** What a restart would interrupt. */
  'pane.ask-to-restart': windowCall(pane, z.custom<WorkAtStake[]>()),
  /** Closes or restarts panes, unless that would interrupt work that is not `agreed`. Then it gives all that it would. */
  'pane.end': windowCall(
    z.strictObject({ paneIds: z.array(id), how: z.enum(['close', 'restart']), agreed }),
    z.custom<WorkAtStake[]>(),
  ),
  'pane.reopen': windowCall(nothing),
  'pane.notify': socketCall(pane.extend({ state: z.enum(AGENT_STATE_NAMES), message: input })),
  'agent.find-installed': windowCall(nothing),
  'pane.send': socketCall(pane.extend({ text: input, pressEnter: z.boolean() })),
  'pane.key': socketCall(pane.extend({ keys: z.array(z.string().refine(isKey)).min(1).max(MOST_KEYS) })),
  'pane.read': socketCall(pane.extend({ lines: z.int().positive().optional() }), z.string()),
  /** Gives the state that was reached, or null once the program has ended in none of them. */
  'pane.wait': socketCall(
    z.strictObject({
      paneIds: z.array(id).min(1),
      states: z.array(waitState).min(1),
      timeoutMs: z
        .int()
        .nonnegative()
        .max(2 ** 31 - 1)
        .optional(),
    }),
    z.object({ paneId: z.string(), state: waitState }).or(z.literal('timeout')).nullable(),
  ),
  'pane.focus': windowCall(pane),
  'pane.zoom': windowCall(pane),
  'pane.grow': windowCall(pane.extend({ direction, percent: z.number().min(-100).max(100) })),
  /** Evens out the tab that holds the pane. */
  'pane.even-out': windowCall(pane),
  'pane.rename': windowCall(pane.extend({ name })),
  /** Waits for what the page's terminal should be given next. Null for a pane that has been closed. */
  'pane.follow': windowCall(
    pane.extend({ place: z.strictObject({ position: z.int().nonnegative(), isPartial: z.boolean() }) }),
    z.custom<Followed | null>(),
  ),
  'pane.clear': windowCall(pane),
  /** `typed` is text or Enter, and `control` any other key or a report. `binary` text holds one byte a character. */
  'pane.input': windowCall(pane.extend({ text: input, kind: z.enum(['typed', 'control', 'binary']) })),
  'pane.resize': windowCall(pane.extend({ size: sizeSchema })),
  'pane.act': windowCall(pane.extend({ action })),
}
