/** Causes that Codex prints, most specific first: its headline is the same for unrelated ones. */
const TEXTS = {
  checksum: ['was previously applied but has been modified'],
  'migration-race': ['duplicate column name'],
  'path-too-long': ['path must be shorter than SUN_LEN'],
  'disk-full': ['database or disk is full', 'No space left on device', 'Disk quota exceeded'],
  'disk-io': ['disk I/O error'],
  'read-only': [
    'attempt to write a readonly database',
    'Operation not permitted (os error 1)',
    'Read-only file system',
  ],
  locked: ['another Codex process is using its local data', 'database is locked'],
  damaged: ['file is not a database', 'database disk image is malformed'],
  config: ['loading config.toml:'],
  backfill: ['timed out waiting for state db backfill at', 'state db backfill is running at'],
  'not-ready': ['app server did not become ready on'],
} as const

export type PrintedCause = keyof typeof TEXTS

export const PRINTED_CAUSES = Object.keys(TEXTS) as PrintedCause[]

export const FAILURE_KINDS = [
  ...PRINTED_CAUSES,
  'codex-missing',
  'home-missing',
  'wrong-home',
  // The folder that was given as a home holds only the index of another.
  'other-home',
  // The index leads to the files of the home that this one was copied from.
  'copied-home',
  'unreadable',
  // The claimant dies again and again on the same 200 files.
  'bad-batch',
  // `logs_N.sqlite` is huge or corrupt, which makes a start hang.
  'log-database',
  // Told to rebuild a damaged database, Codex left it as it was.
  'not-rebuilt',
  // Codex started while another was setting a damaged database aside.
  'rebuild-race',
  // During the wait, an administrator's setting put the index elsewhere.
  'index-moved',
  // Tender cannot write to its own data folder.
  'data-folder',
  // Codex ends, and says nothing that Tender knows.
  'exits',
] as const

export type FailureKind = (typeof FAILURE_KINDS)[number]

export interface Failure {
  kind: FailureKind
  /** In the words of Codex or of the system. */
  detail: string
  /** The files to look at. */
  paths: string[]
}

/** A cause seen in output. Anyone can print these words, so it proves nothing by itself. */
export interface Hint {
  cause: PrintedCause
  /** The folder that the text names. */
  folder: string | null
}

/** Matches a text however it is wrapped. A terminal may break a line anywhere, and may drop the space there. */
function acrossLines(text: string): string {
  const letters = text.replace(/\s/g, '').split('')
  return letters.map((letter) => letter.replace(/[()/\\.]/, '\\$&')).join('\\s*')
}

/** Longer than any path, and it keeps the search linear. */
const FOLDER = '\\s*([^]{1,4096}?)'

const FOLDER_ENDS: Partial<Record<PrintedCause, string>> = {
  backfill: `(?:${acrossLines('; waiting up to')}|\\s${acrossLines('after')}\\s*\\d+\\s*s)`,
  'not-ready': `[\\\\/]\\s*${acrossLines('app-server-control')}`,
}

const PATTERNS = PRINTED_CAUSES.map((cause) => {
  const end = FOLDER_ENDS[cause]
  const source = `(?:${TEXTS[cause].map(acrossLines).join('|')})${end ? FOLDER + end : ''}`
  return { cause, pattern: new RegExp(source, 'g') }
})

/** Stands before most causes, and is what tells them from the same SQLite error in any other program. */
const STATE_RUNTIME = new RegExp(`${acrossLines('initialize state runtime at')}${FOLDER}${acrossLines(': failed to')}`)

/** Every hint in text that is free of escape sequences, most specific first. */
export function findHints(text: string): Hint[] {
  return PATTERNS.flatMap(({ cause, pattern }) =>
    Array.from(text.matchAll(pattern), ([, folder = STATE_RUNTIME.exec(text)?.[1]]) => ({
      cause,
      folder: folder?.replace(/\r?\n/g, '').trim() ?? null,
    })),
  )
}

/** A full path that ends in `.toml`, then a line in Codex's way or in Tender's. */
const CONFIG_PLACE = /(?:^|\s)((?:\/|[A-Za-z]:\\|\\\\)[^\n:]{0,4096}?\.toml)(?::|, line )(\d+)/

export function configPlaceIn(text: string): { file: string; line: number } | null {
  const [, file, line] = CONFIG_PLACE.exec(text) ?? []
  return file ? { file, line: Number(line) } : null
}

/** Whether a failure is a lock or a race. These pass by themselves, so another start is worth trying. */
export function isTransient(kind: FailureKind): boolean {
  return kind === 'locked' || kind === 'migration-race' || kind === 'rebuild-race'
}
