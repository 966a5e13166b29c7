import { configPlaceIn, type Failure, type FailureKind } from '../start-failures.ts'
import { contentsText, nameOfDatabase } from './databases.ts'
import { type Notice, type NoticeAction, SAFE, sentences } from './notice.ts'

interface Words {
  headline: string
  advice: (path: string, failure: Failure) => string
  actions: NoticeAction[]
}

const SET_ASIDE = '"tender doctor", or Codex Homes in the app, gives the command that sets it aside.'

const WORDS: Record<FailureKind, Words> = {
  backfill: {
    headline: `Codex gave up waiting for its history index. ${SAFE}`,
    advice: () => 'The database is not damaged, whatever Codex printed. Retry waits for the index, then starts Codex.',
    actions: ['retry'],
  },
  'not-ready': {
    headline: `Codex's shared daemon did not start in time. ${SAFE}`,
    advice: () => 'It is usually still indexing. Retry, or turn the shared daemon off in Settings.',
    actions: ['retry'],
  },
  locked: {
    headline: `Another program has locked Codex's database. ${SAFE}`,
    advice: (path) => `Close the other Codex, or the database browser or backup tool that has ${path} open, and retry.`,
    actions: ['retry', 'reveal'],
  },
  'migration-race': {
    headline: `Two Codex processes upgraded the database at once. ${SAFE}`,
    advice: () => 'One of them has done the work, so the next start succeeds.',
    actions: ['retry'],
  },
  checksum: {
    headline: `Another build of Codex made this database. It is not damaged. ${SAFE}`,
    advice: (path) =>
      `Two builds, such as those for Windows and WSL, cannot share ${path}, and retrying will not help. ` +
      'Give each its own CODEX_SQLITE_HOME, or use the build that made it.',
    actions: ['reveal', 'pick-codex'],
  },
  damaged: {
    headline: `A database of Codex's is damaged. ${SAFE}`,
    advice: (path, failure) =>
      sentences(
        `Codex can move ${failure.paths.join(' and ') || path} to db-backups and start afresh.`,
        ...failure.paths.map((database) => contentsText(database, 'holds')),
        stillOpens(failure) && 'If you start anyway, Codex either works on with the damage or rebuilds.',
      ),
    actions: ['rebuild', 'start-anyway', 'reveal'],
  },
  'not-rebuilt': {
    headline: `This Codex does not rebuild its damaged database. ${SAFE}`,
    advice: (path, failure) =>
      sentences(
        `${failure.paths.map(nameOfDatabase).join(' and ') || path} is still as it was.`,
        SET_ASIDE,
        stillOpens(failure) && 'Until then you can start anyway, though Codex may fail on the damaged part.',
      ),
    actions: ['start-anyway', 'reveal'],
  },
  'rebuild-race': {
    headline: `Codex started while another Codex was rebuilding a damaged database. ${SAFE}`,
    advice: () => 'Nothing is wrong with the disk or its permissions. Retry waits for the new database.',
    actions: ['retry'],
  },
  'path-too-long': {
    headline: `The home's path is too long for the socket of Codex's shared daemon. ${SAFE}`,
    advice: (path) =>
      `Run Codex without the daemon, as Tender's Codex panes do by default, or move ${path} to a path of 60 bytes or fewer.`,
    actions: ['reveal'],
  },
  'disk-io': {
    headline: `SQLite cannot use the disk that holds Codex's index. ${SAFE}`,
    advice: (path) =>
      `Retry first. If it fails again, as it does on a network drive, set sqlite_home in config.toml to a local folder, in place of the one that holds ${path}.`,
    actions: ['retry', 'reveal'],
  },
  'read-only': {
    headline: `Codex may not write to its home. ${SAFE}`,
    advice: (path) => `Make ${path} and its folder writable for you, or run Codex outside the sandbox that forbids it.`,
    actions: ['reveal', 'retry'],
  },
  'disk-full': {
    headline: `The disk that holds Codex's index is full. ${SAFE}`,
    advice: (path) => `Free some space on the disk of ${path}, then retry. Indexing goes on from where it stopped.`,
    actions: ['retry', 'reveal'],
  },
  'log-database': {
    headline: `Codex's log database is what holds up its start. ${SAFE}`,
    advice: (path) =>
      `${path} holds only diagnostic logs. Quit every Codex, then move it away together with its -wal and -shm files.`,
    actions: ['reveal'],
  },
  config: {
    headline: `Codex cannot read its configuration. ${SAFE}`,
    advice: (path, { detail }) => {
      const place = configPlaceIn(detail)
      return `Correct ${place ? `line ${place.line} of ${place.file}` : path}, then retry.`
    },
    actions: ['reveal', 'retry'],
  },
  unreadable: {
    headline: 'Tender cannot read what it needs to check the index. Nothing was changed.',
    advice: (path) => `Check the permissions and the disk of ${path}.`,
    actions: ['reveal', 'retry'],
  },
  'data-folder': {
    headline: `Tender cannot write to its own data folder. ${SAFE}`,
    advice: (path) =>
      `Free some space on the disk of ${path}, or make it writable for you. Nothing is wrong with Codex.`,
    actions: ['retry', 'reveal'],
  },
  'index-moved': {
    headline: `An administrator has moved Codex's index. ${SAFE}`,
    advice: (path) => `${path} changed during the wait. Close this, and start Codex again to use the new index.`,
    actions: ['reveal'],
  },
  'codex-missing': {
    headline: 'Codex was not found.',
    advice: () =>
      'Install it with "npm install -g @openai/codex", or choose its executable in Settings or with TENDER_CODEX.',
    actions: ['retry', 'pick-codex'],
  },
  'home-missing': {
    headline: 'The Codex home does not exist.',
    advice: (path) => `Check the spelling of ${path} and that its disk is connected. Tender has created nothing there.`,
    actions: ['retry'],
  },
  'wrong-home': {
    headline: `Codex used another home than the one that Tender gave it. ${SAFE}`,
    advice: (path) =>
      `It used ${path}. A wrapper named codex probably replaces CODEX_HOME: choose the real executable.`,
    actions: ['pick-codex', 'retry'],
  },
  'other-home': {
    headline: `This folder holds the index of another Codex home, so Tender has left it as it is. ${SAFE}`,
    advice: (path) => `Indexing it from here would leave your conversations out. Recover ${path} instead.`,
    actions: ['reveal'],
  },
  'copied-home': {
    headline: `Codex was not started, because it could write into another home. ${SAFE}`,
    advice: (_, { detail }) => `${detail} "tender doctor", or Codex Homes in the app, gives the remedy.`,
    actions: ['retry'],
  },
  'bad-batch': {
    headline: `Codex died three times on the same part of your history, so Tender gave up. ${SAFE}`,
    advice: (path) =>
      `A huge conversation can exhaust its memory. The largest in that part is ${path}: move it out of the home, then retry.`,
    actions: ['retry', 'reveal'],
  },
  exits: {
    headline: `Codex keeps exiting before its index is ready, so Tender gave up. ${SAFE}`,
    advice: () => 'Check that "codex app-server" runs in a terminal, then retry.',
    actions: ['retry', 'pick-codex'],
  },
}

export function failureNotice(failure: Failure): Notice {
  const { kind, paths } = failure
  const { headline, advice, actions } = WORDS[kind]
  const isPossible = (action: NoticeAction): boolean =>
    action === 'reveal' ? paths.length > 0 : action !== 'start-anyway' || stillOpens(failure)
  return {
    kind: kind === 'exits' ? 'gave-up' : kind,
    tone: 'error',
    headline,
    advice: advice(paths[0] ?? "Codex's home", failure),
    actions: actions.filter(isPossible),
  }
}

/** Whether only SQLite's check found the damage. No Codex can work on a file that SQLite refuses outright. */
function stillOpens({ detail }: Failure): boolean {
  return !/not a database|disk image is malformed|malformed database schema/.test(detail)
}
