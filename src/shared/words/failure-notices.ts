import type { Failure, FailureKind } from '../start-failures.ts'
import { type Notice, type NoticeAction, SAFE } from './notice.ts'

interface Words {
  headline: string
  advice: (path: string) => string
  actions: NoticeAction[]
}

const STILL_INDEXING: Words = {
  headline: `Codex gave up waiting for its history index. ${SAFE}`,
  advice: () => 'The database is not damaged, whatever Codex printed. Retry waits for the index, then starts Codex.',
  actions: ['retry'],
}

const WORDS: Record<FailureKind, Words> = {
  backfill: STILL_INDEXING,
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
    headline: `Codex's index database is damaged. ${SAFE}`,
    advice: (path) =>
      `Codex can move ${path} to db-backups and index your conversations again. ` +
      'Pins, names, goals and queued messages live only in the database, and are lost.',
    actions: ['rebuild', 'reveal'],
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
      `This is typical of a network drive. Set sqlite_home in config.toml to a local folder, in place of the one that holds ${path}.`,
    actions: ['reveal'],
  },
  'read-only': {
    headline: `Codex may not write to its home. ${SAFE}`,
    advice: (path) => `Make ${path} and its folder writable for you, or run Codex outside the sandbox that forbids it.`,
    actions: ['reveal'],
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
    advice: (path) => `Correct ${path}, then retry.`,
    actions: ['reveal', 'retry'],
  },
  unreadable: {
    headline: 'Tender cannot read what it needs to check the index. Nothing was changed.',
    advice: (path) => `Check the permissions and the disk of ${path}.`,
    actions: ['reveal', 'retry'],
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

export function failureNotice({ kind, paths }: Failure): Notice {
  const { headline, advice, actions } = WORDS[kind]
  return {
    kind: kind === 'exits' ? 'gave-up' : kind,
    tone: 'error',
    headline,
    advice: advice(paths[0] ?? "Codex's home"),
    actions: actions.filter((action) => action !== 'reveal' || paths.length > 0),
  }
}
