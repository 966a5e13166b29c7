// What the handlers of calls, and the two transports that bring them, have in common.
import type { CallName, Events, Input, Output } from '../../shared/calls/contract.ts'
import type { Caller } from '../../shared/calls/fields.ts'

/** JSON-RPC's own codes where it has one. */
export const ERROR_CODES = {
  'no-such-call': -32_601,
  'bad-input': -32_602,
  failed: 1,
  forbidden: 2,
  'not-found': 3,
  /** It would interrupt something of the user's. */
  refused: 4,
  cancelled: 5,
  'other-version': 6,
}

export type ErrorKind = keyof typeof ERROR_CODES

export class CallError extends Error {
  readonly kind: ErrorKind

  constructor(kind: ErrorKind, message: string) {
    super(message)
    this.kind = kind
  }
}

/** One load of the page, or one client of the socket. */
export interface Connection {
  caller: Caller
  closed: AbortSignal
  emit<Name extends keyof Events>(name: Name, payload: Events[Name]): void
}

export interface CallContext {
  connection: Connection
  /** Aborted when the call is cancelled, or its connection closes. */
  signal: AbortSignal
}

export type Handlers<Names extends CallName = CallName> = {
  [Name in Names]: (input: Input<Name>, context: CallContext) => Output<Name> | Promise<Output<Name>>
}
