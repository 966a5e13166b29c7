import { conversations, count } from '../../words/figures.ts'
import type { Fork, HandBackReport, KeptName, StandByDoubt, StandByWait } from '../stand-by.ts'
import { type Notice, SAFE } from './notice.ts'

/** Codex's picker goes by the files only for as long as the index has no row at all. */
const SHORT_LIST =
  "Codex's /resume may list only the conversations that this stand-by has seen. The others are safe in the home's sessions folder."

export const STAND_BY = {
  start: 'Start a new conversation now',
  pick: 'Pick a conversation now',
  label: 'Stand-by index',
  differences: 'Memories are off, and pins and goals are hidden until the index is back.',
  shortList: SHORT_LIST,
  pickEarlier: 'Earlier conversations…',
  shortListUntilMoved: "Until you do, Codex's /resume list may leave out earlier conversations.",
  indexIsBack: "Codex's history index is back. Move over to go on with this conversation there.",
  moveOver: 'Move over',
}

/** The lines of `tender codex`. */
export const TERMINAL = {
  onStandBy: `Codex's history index is not ready, so this runs on a stand-by. ${STAND_BY.differences} ${SHORT_LIST} To list them, run "tender codex --now -- resume".`,
  claimantLeft: 'Indexing is left to finish in the background. Then "tender recover" brings this work into the index.',
  handBackLater: 'Your work is saved. "tender recover" waits for the history index, and brings the work into it.',
  resumingFork: (id: string) => `This conversation was rewound on a stand-by, and goes on as ${id}.`,
}

const WAIT_FOR_INDEX = 'It is safe, and resumes once the history index is back.'

/** Why a conversation cannot go on on a stand-by. */
export const CANNOT_RESUME = {
  held: 'Another Codex runs on the stand-by that has this conversation. It is safe. Quit that Codex and try again, or wait for the history index.',
  notTakenUp: (folder: string, fault: string) =>
    `This conversation was rewound on the stand-by in ${folder}, which Codex cannot use again. ${fault}\n${WAIT_FOR_INDEX}`,
  otherBranch: `This conversation was rewound, and a stand-by would take the wrong branch of it. ${WAIT_FOR_INDEX}`,
  noFile: 'There is no file of this conversation in the home. Put it back, or start a new conversation.',
  rewindNotBack: (folder: string) =>
    `This conversation may have been rewound on a stand-by whose work is not in the history index, and Codex would take the branch that was undone. Run "tender recover", or delete ${folder} to give that work up.`,
  ambiguous: (prefix: string) =>
    `More than one conversation has an id that starts with ${prefix}. Resume it by its whole id.`,
}

export function pinnedText(pinnedBy: string): string {
  return `Codex cannot use a stand-by: ${pinnedBy} sets sqlite_home, and no option overrides that file.`
}

export function otherBuildText(index: string): string {
  return `This stand-by was made by a Codex whose index is ${index}, and only such a Codex can finish with it. Run "tender recover" once with TENDER_CODEX set to that version.`
}

export function waitText(wait: StandByWait): string {
  switch (wait.kind) {
    case 'lock':
      return wait.suspended
        ? `Waiting for Tender, process ${wait.pid}, which was suspended while bringing a stand-by's work into the index. Resume it with "fg" in its terminal, or end it.`
        : `Waiting for Tender, process ${wait.pid}, which is bringing a stand-by's work into the index.`
    case 'codex':
      return `Waiting for Codex, process ${wait.pid}, to exit from the stand-by that has this conversation.`
    case 'tender':
      return `Waiting for Tender, process ${wait.pid}, to close the stand-by that has this conversation. It needs free space in its data folder for that.`
    case 'call':
      return `Waiting for Codex, process ${wait.pid}, to exit. It is left from a Tender that was cut short, and is safe to end.`
    default:
      return `Waiting for a stand-by that may have this conversation. ${doubtText(wait)}`
  }
}

export function doubtText(doubt: StandByDoubt): string {
  if (doubt.kind === 'newer') return `${doubt.file} was written by a newer Tender. Run "tender recover" with that one.`
  return `${doubt.cause}\nSo Tender cannot tell whether Codex still runs on the stand-by. If none does, delete ${doubt.file}. The work then goes into the history index.`
}

export function noSpaceText(dataFolder: string): string {
  return `The disk of Tender's data folder, ${dataFolder}, is full. Free some space.`
}

export type HandBackNotice = Pick<Notice, 'tone' | 'headline' | 'advice'> & {
  kind: 'forked' | 'short-transcript' | 'name-kept' | 'stand-by-kept'
  /** The folder to show. */
  path: string | null
}

/** What the user has to know about a hand-back. One that went plainly has nothing. */
export function handBackNotices(report: HandBackReport): HandBackNotice[] {
  const { forks, shortTranscripts = [], keptNames = [], kept } = report
  const remarks = [
    ...forks.map(forkNotice),
    ...shortTranscripts.map(shortTranscriptNotice),
    ...keptNames.map(keptNameNotice),
  ]
  const notices = remarks.map((words): HandBackNotice => ({ ...words, tone: 'info', path: null }))
  return kept ? [...notices, keptNotice(kept)] : notices
}

export function handBackSummary(report: HandBackReport): string {
  return `Brought ${conversations(report.conversations)} from a stand-by into the history index.`
}

/** The name of a conversation's fork. Codex's picker shows and searches names, and cuts long ones at the end. */
export function forkName(title: string): string {
  const [line = ''] = title.trim().split('\n')
  return `After rewind: ${[...line].slice(0, 80).join('')}`.trim()
}

function forkNotice({ name, to }: Fork): Omit<HandBackNotice, 'tone' | 'path'> {
  return {
    kind: 'forked',
    headline: `A conversation that you rewound on the stand-by goes on as "${name}".`,
    advice:
      'The history index knew only its state before the rewind, which stays under the old name. ' +
      `The new one has every turn that stands. Its id is ${to}.`,
  }
}

function shortTranscriptNotice(id: string): Omit<HandBackNotice, 'tone' | 'path'> {
  return {
    kind: 'short-transcript',
    headline: 'Codex will not show the turns that a conversation had before you rewound or forked it.',
    advice: `They are saved, and the model still hears them. Its id is ${id}.`,
  }
}

function keptNameNotice({ name, madeUp }: KeptName): Omit<HandBackNotice, 'tone' | 'path'> {
  return {
    kind: 'name-kept',
    headline: `The conversation "${name}" keeps its name.`,
    advice: `On the stand-by it was called "${madeUp}", which Codex seems to have made up. If you chose that, set it again with /rename.`,
  }
}

function keptNotice({ folder, reason }: NonNullable<HandBackReport['kept']>): HandBackNotice {
  const notice = { kind: 'stand-by-kept', tone: 'warning', path: folder } as const
  if (reason.kind === 'failed') {
    return {
      ...notice,
      headline: `Work from a stand-by could not all be brought into the history index. ${SAFE}`,
      advice: `${reason.cause}\nThe stand-by is kept in ${folder}, and "tender recover" tries again.`,
    }
  }
  const messages = reason.messages === 1 ? 'a queued message' : `${count(reason.messages)} queued messages`
  return {
    ...notice,
    headline: `A stand-by holds ${messages} that Codex has not sent. Everything else is in the history index.`,
    advice: `It is kept in ${folder}. Delete that folder when you no longer need it.`,
  }
}

export function foreignLock(cause: string): string {
  return `Another Tender holds the lock, and cannot be checked because ${cause}. If it is not running, run "tender recover --release-lock".`
}
