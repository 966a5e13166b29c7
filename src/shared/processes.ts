export type Liveness =
  /** `stopped` is by a signal, as after Ctrl-Z. It keeps what it holds and does no work. */
  | { kind: 'alive'; stopped?: true }
  | { kind: 'dead'; why: 'gone' | 'pid-reused' | 'rebooted' }
  | { kind: 'unknown'; cause: string }

/** Both fields are null for an adopted child: only its parent could learn how it ended. */
export interface Exit {
  code: number | null
  signal: string | null
}

export interface Listener {
  /** Null when the socket belongs to a process that this user cannot inspect. */
  pid: number | null
  /** Without brackets: `127.0.0.1`, `0.0.0.0`, `::1`, `::`. */
  address: string
  port: number
}

/** Something that came from a child of Tender's and that stopping the child does not, or did not, end. */
export interface Leftover {
  childId: string
  /** The pane, task or index that the child belonged to. */
  subject: string
  label: string
  /** The folder of the workspace whose task it came from. Null if it came from no task. */
  taskOf: string | null
  kind: /** It left for a session of its own. Stopped only at the user's request. */
    | 'detached'
    /** It is ours, and survived SIGKILL so far. */
    | 'outlasted'
    /** It is in the child's session, but nothing proves that it is ours. Never signalled. */
    | 'unproven'
    /** The record, or the host that it names, cannot be read. */
    | 'unreadable'
  pid: number | null
  name: string
  listeners: Listener[]
  /** Set for a helper of an agent's own: what it is, and what stopping it would break. */
  known?: { name: string; ifStopped: string }
  /** The other processes of that helper, which are shown and stopped with this one. */
  otherPids?: number[]
}
