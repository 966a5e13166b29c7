import * as z from 'zod'

/** A conversation that was rewound on a stand-by, and that goes on under a new id. */
const forkSchema = z.object({ from: z.string(), to: z.string(), name: z.string() })

/** The name that a conversation keeps, and the one that Codex seems to have made up for it on a stand-by. */
export const keptNameSchema = z.object({ name: z.string(), madeUp: z.string() })

export const handedBackSchema = z.object({
  /** How many conversations were added to the real index, or changed in it. */
  conversations: z.number(),
  forks: z.array(forkSchema),
  /** The conversations, if any, whose turns from before a rewind Codex will not show. The model still hears them. */
  shortTranscripts: z.array(z.string()).optional(),
  keptNames: z.array(keptNameSchema).optional(),
})

/** What a hand-back has brought into the real index, and has verified there. */
export type HandedBack = z.infer<typeof handedBackSchema>
export type Fork = z.infer<typeof forkSchema>
export type KeptName = z.infer<typeof keptNameSchema>

export type KeptReason =
  /** Everything else has been handed back. */
  | { kind: 'queued'; messages: number }
  /** The next hand-back tries again. */
  | { kind: 'failed'; cause: string }

/** How the hand-back of one stand-by ended. */
export interface HandBackReport extends HandedBack {
  standBy: string
  home: string
  /** Null once the result has been verified and the stand-by deleted. */
  kept: { folder: string; reason: KeptReason } | null
}

/** Why it cannot be told whether a stand-by is finished. */
export type StandByDoubt =
  /** Deleting `file` ends the doubt. */
  | { kind: 'unknown'; cause: string; file: string }
  /** Its record, `file`, is a newer Tender's. */
  | { kind: 'newer'; file: string }

/** What a hand-back, or a resume that needs one, waits for. */
export type StandByWait =
  /** The Tender that is handing back. */
  | { kind: 'lock'; pid: number; suspended: boolean }
  /** A Codex that runs on the stand-by, the Tender that may start one, or a Codex left from an earlier hand-back. */
  | { kind: 'codex' | 'tender' | 'call'; pid: number }
  | StandByDoubt
