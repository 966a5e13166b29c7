import type { Fork, HandBackReport } from '../stand-by.ts'
import { conversations, count } from './figures.ts'
import { type Notice, SAFE } from './notice.ts'

export const STAND_BY = {
  start: 'Start a new conversation now',
  label: 'Stand-by index',
  differences: 'Memories are off, and pins and goals are hidden until the index is back.',
  indexIsBack: "Codex's history index is back. Move over to go on with this conversation there.",
  moveOver: 'Move over',
  handingBack: 'Bringing the work from the stand-by into the history index…',
}

/** The lines of `tender codex`. */
export const TERMINAL = {
  onStandBy: `Codex's history index is not ready, so this runs on a stand-by. ${STAND_BY.differences}`,
  claimantLeft:
    'Indexing is left to finish in the background. Then "tender recover" hands this work back to the index.',
  handBackLater: 'Your work is saved. "tender recover" waits for the history index, and hands the work back to it.',
  stillOpen: 'This conversation is still open on a stand-by. It resumes here once that Codex has exited.',
  resumingFork: (id: string) => `This conversation was rewound on a stand-by, and goes on as ${id}.`,
}

export type HandBackNotice = Pick<Notice, 'tone' | 'headline' | 'advice'> & {
  kind: 'forked' | 'stand-by-kept'
  /** The folder to show. */
  path: string | null
}

/** What the user has to know about a hand-back. One that went plainly has nothing. */
export function handBackNotices({ forks, kept }: HandBackReport): HandBackNotice[] {
  return [...forks.map(forkNotice), ...(kept ? [keptNotice(kept)] : [])]
}

export function handBackSummary(report: HandBackReport): string {
  return `Handed ${conversations(report.conversations)} back from a stand-by.`
}

/** Codex's picker shows and searches names, and cuts long ones at the end. */
export function forkName(title: string): string {
  const [line = ''] = title.trim().split('\n')
  return `After rewind: ${[...line].slice(0, 80).join('')}`.trim()
}

function forkNotice({ name, to }: Fork): HandBackNotice {
  return {
    kind: 'forked',
    tone: 'info',
    headline: `A conversation that you rewound on the stand-by goes on as "${name}".`,
    advice:
      'The history index knew only its state before the rewind, which stays under the old name. ' +
      `The new one has the full context, though it may show only part of the transcript. Its id is ${to}.`,
    path: null,
  }
}

function keptNotice({ folder, reason }: NonNullable<HandBackReport['kept']>): HandBackNotice {
  const notice = { kind: 'stand-by-kept', tone: 'warning', path: folder } as const
  if (reason.kind === 'failed') {
    return {
      ...notice,
      headline: `Work from a stand-by could not all be handed back. ${SAFE}`,
      advice: `${reason.cause}\nThe stand-by is kept in ${folder}, and "tender recover" tries again.`,
    }
  }
  const messages = reason.messages === 1 ? 'a queued message' : `${count(reason.messages)} queued messages`
  return {
    ...notice,
    headline: `A stand-by holds ${messages} that Codex has not sent. Everything else was handed back.`,
    advice: `It is kept in ${folder}. Delete that folder when you no longer need it.`,
  }
}

export function foreignLock(cause: string): string {
  return `Another Tender holds the lock, and cannot be checked because ${cause}. If it is not running, run "tender recover --release-lock".`
}
