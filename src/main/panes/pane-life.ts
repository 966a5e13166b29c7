/** The states of a pane's lifecycle. */
export type LifeState =
  /** Brought back from an earlier run, whose processes may not all have ended yet. */
  | 'restoring'
  /** It has not been started in this run. */
  | 'dormant'
  /** Its program is being prepared, which may mean a long wait. Keys are held for it. */
  | 'starting'
  | 'running'
  /** The process has gone, and its program is working out what that means. */
  | 'ending'
  | 'ended'
  | 'closed'

export type LifeEvent =
  /** The earlier run's processes have been dealt with. */
  | 'swept'
  /** By the user, or by a program that tries again. Any process that runs is ended first. */
  | 'start'
  | 'launched'
  | 'exited'
  /** There is a card that says how it ended, or why it did not start. */
  | 'explained'
  | 'close'

/** Null where the event is ignored. */
// prettier-ignore
const NEXT: Record<LifeState, Record<LifeEvent, LifeState | null>> = {
  restoring: { swept: 'dormant', start: null,       launched: null,      exited: null,     explained: null,    close: 'closed' },
  dormant:   { swept: null,      start: 'starting', launched: null,      exited: null,     explained: null,    close: 'closed' },
  starting:  { swept: null,      start: 'starting', launched: 'running', exited: null,     explained: 'ended', close: 'closed' },
  running:   { swept: null,      start: 'starting', launched: null,      exited: 'ending', explained: 'ended', close: 'closed' },
  ending:    { swept: null,      start: 'starting', launched: null,      exited: null,     explained: 'ended', close: 'closed' },
  ended:     { swept: null,      start: 'starting', launched: null,      exited: null,     explained: 'ended', close: 'closed' },
  closed:    { swept: null,      start: null,       launched: null,      exited: null,     explained: null,    close: null },
}

export function nextState(state: LifeState, event: LifeEvent): LifeState | null {
  return NEXT[state][event]
}
