/** A conversation that was rewound on a stand-by, and that goes on under a new id. */
export interface Fork {
  from: string
  to: string
  name: string
}

export type KeptReason =
  /** Everything else has been handed back. */
  | { kind: 'queued'; messages: number }
  /** The next hand-back tries again. */
  | { kind: 'failed'; cause: string }

/** How the hand-back of one stand-by ended. */
export interface HandBackReport {
  standBy: string
  home: string
  /** How many conversations were added to the real index, or changed in it. */
  conversations: number
  forks: Fork[]
  /** Null once the result has been verified and the stand-by deleted. */
  kept: { folder: string; reason: KeptReason } | null
}
