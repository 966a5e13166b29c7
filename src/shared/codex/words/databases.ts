const PUT_BACK = 'if it had made a copy of them'

export type DatabaseRole = 'index' | 'transcripts' | 'goals' | 'memories' | 'queue' | 'logs' | 'other'

const ROLES: [family: RegExp, role: DatabaseRole][] = [
  [/^state$/, 'index'],
  [/^thread_history$/, 'transcripts'],
  [/^goals$/, 'goals'],
  [/^memories(_v\d+)?$/, 'memories'],
  [/^queue$/, 'queue'],
  [/^logs$/, 'logs'],
]

/** What each database that Codex discards when it is damaged holds, and what becomes of that. */
const CONTENTS: Partial<Record<DatabaseRole, string>> = {
  index:
    'the list of your conversations, which Codex makes again from their files, and their names, pins and sections, ' +
    `which Tender puts back ${PUT_BACK}`,
  goals: `the goals of your conversations, which Tender puts back ${PUT_BACK}`,
  memories: 'the notes from which Codex makes its memories, which do not carry over',
  queue: 'the messages that you have queued and Codex has not sent, which do not carry over',
  logs: "only Codex's diagnostic logs",
}

export function nameOfDatabase(path: string): string {
  return path.split(/[\\/]/).at(-1) ?? path
}

/** A database's name without its number, which a later Codex may raise. Empty for a name of any other form. */
export function familyOf(name: string): string {
  return /^(\w+)_\d+\.sqlite$/.exec(name)?.[1] ?? ''
}

export function roleOf(name: string): DatabaseRole {
  return ROLES.find(([family]) => family.test(familyOf(name)))?.[1] ?? 'other'
}

/** Orders names by family and then by number. `localeCompare` would first load its tables, which slows a start. */
export function byNumber(a: string, b: string): number {
  const padded = (name: string): string => name.replace(/\d+/g, (digits) => digits.padStart(10, '0'))
  return padded(a) < padded(b) ? -1 : 1
}

/** Of the names that have this role, the one with the highest number. */
export function latestOf(names: string[], role: DatabaseRole): string | null {
  const ofRole = names.filter((name) => roleOf(name) === role)
  return ofRole.sort(byNumber).at(-1) ?? null
}

/** One sentence, or none for a path that is not one of these databases. */
export function contentsText(path: string, verb: 'holds' | 'held'): string {
  const name = nameOfDatabase(path)
  const contents = CONTENTS[roleOf(name)]
  return contents ? `${name} ${verb} ${contents}.` : ''
}

/** Says that a database was set aside, and what it held. `path` is its file in `db-backups`, or that file's folder. */
export function backupWarning(path: string): string {
  const isByCodex = /[\\/]sqlite-\d+-\d+([\\/][^\\/]+)?$/.test(path)
  const event = isByCodex
    ? `Codex set a damaged database aside as ${path} and rebuilt it.`
    : `A database was set aside as ${path}, so Codex starts a new one.`
  return `${event} ${contentsText(path, 'held')}`.trim()
}
