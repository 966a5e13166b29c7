/** Scripts rely on these names. Kinds may be added, and are never removed. */
export const FINDING_KINDS = [
  'codex-broken',
  'disk-full',
  'config',
  'auth',
  'damaged-database',
  // The index is unfinished or cannot be read, so its rows were not compared with the files.
  'index-not-ready',
  'stale-paths',
  'missing-rows',
  'lost-tail',
  'unreadable-conversation',
  'unlisted',
  'other-provider',
  'moved-project',
  'ghost-rows',
  'huge-conversation',
  'large-log',
  // Gigabytes in the home that are not history.
  'bulk',
  'daemon',
  // Only from `tender doctor --fix`: a stand-by's work, or a name or pin, did not get back into the index.
  'not-put-back',
  // A check could not be made, so nothing is known of what it looks for.
  'unchecked',
] as const

export type FindingKind = (typeof FINDING_KINDS)[number]

export const SEVERITIES = ['error', 'warning', 'info'] as const

export type Severity = (typeof SEVERITIES)[number]

/** A finding names no more files than this. Its `count` is of them all. */
export const PATHS_LIMIT = 10

/** A finding lists no more hidden conversations than this, the latest first. */
export const HIDDEN_LIMIT = 50

/** Why Codex cannot read a conversation. */
export type FileFault = 'empty' | 'zeros' | 'byte-order-mark' | 'no-metadata' | 'not-utf-8' | 'no-access'

/** A process that has a file open. */
export interface FileHolder {
  pid: number
  name: string
  /** Set if it runs in one of Tender's panes. `label` names that pane in a sentence. */
  pane: { id: string; label: string } | null
}

/** What a finding's button does. */
export type Remedy =
  /** `mendHome` does it. It only adds, and changes no conversation. */
  | { kind: 'automatic'; label: string }
  /** `applyRemedy` does it, once the user has been shown `consequence` and has agreed. */
  | { kind: 'ask-first'; action: 'sign-out'; label: string; consequence: string }
  /** The user runs `command` on the home's host, after closing the `holders`, which the advice names. It moves `file`. */
  | { kind: 'command'; label: string; command: string; holders: FileHolder[]; file?: string }
  /** With `holders`, there is a remedy once they have been closed. */
  | { kind: 'none'; holders?: FileHolder[] }

/** A conversation that Codex's picker leaves out. */
export interface HiddenConversation {
  id: string
  title: string
  /** Where it took place. For `moved-project` that folder is gone, and it resumes where Codex is started. */
  folder: string
  provider: string
  /** Codex's own arguments. */
  resumeArguments: string[]
}

/** One thing that is wrong with a Codex home. */
export interface Finding {
  /** The same from check to check, and unique within a home: the kind, and a name where a kind can occur twice. */
  id: string
  kind: FindingKind
  severity: Severity
  count: number
  /** What happened. */
  summary: string
  /** Whether work is safe, and what to do. */
  advice: string
  /** The first few, on the home's host. */
  paths: string[]
  /** Whether the remedy is automatic. */
  fixable: boolean
  /** What the user can run, quoted for their shell. */
  command: string | null
  remedy: Remedy
  /** Empty but for `unlisted`, `moved-project` and `other-provider`. */
  conversations: HiddenConversation[]
}

export type RepairProgress =
  | { step: 'waiting-for-index' }
  | { step: 'waiting-for-tender'; pid: number | null }
  | { step: 'checking' }
  | { step: 'mending'; kind: FindingKind; done: number; total: number }
  | { step: 'signing-out' }

export interface MendReport {
  /** Counted by reading the index again afterwards. */
  mended: { kind: FindingKind; count: number }[]
  /** What an automatic remedy should have mended, and why it did not. */
  failed: { kind: FindingKind; count: number; cause: string }[]
  /** Conversations with no row that were left alone, as they have only just begun or belong to a stand-by. */
  deferred: number
  /** What is left, by a full check. */
  findings: Finding[]
}

export function needsAttention({ severity }: Finding): boolean {
  return severity !== 'info'
}

/** The ids of the panes that have to let go of a file before the finding can be mended. */
export function panesInTheWay({ remedy }: Finding): string[] {
  const holders = ('holders' in remedy && remedy.holders) || []
  return holders.flatMap(({ pane }) => pane?.id ?? [])
}
