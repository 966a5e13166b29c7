const PUT_BACK = 'if it had made a copy of them'

/** What each database that Codex discards when it is damaged holds, and what becomes of that. */
const CONTENTS = {
  'state_5.sqlite':
    'the list of your conversations, which Codex makes again from their files, and their names, pins and sections, ' +
    `which Tender puts back ${PUT_BACK}`,
  'goals_1.sqlite': `the goals of your conversations, which Tender puts back ${PUT_BACK}`,
  'memories_1.sqlite': 'the notes from which Codex makes its memories, which do not carry over',
  'queue_1.sqlite': 'the messages that you have queued and Codex has not sent, which do not carry over',
  'logs_2.sqlite': "only Codex's diagnostic logs",
}

export const DATABASE_NAMES = Object.keys(CONTENTS)

export function nameOfDatabase(path: string): string {
  return path.split(/[\\/]/).at(-1) ?? path
}

/** One sentence, or none for a path that is not one of these databases. */
export function contentsText(path: string, verb: 'holds' | 'held'): string {
  const [name, contents] = Object.entries(CONTENTS).find(([known]) => known === nameOfDatabase(path)) ?? []
  return name ? `${name} ${verb} ${contents}.` : ''
}

/**
 * Says that a database was set aside, and what it held. `path` is the database's file in `db-backups`, or the folder
 * that holds it.
 */
export function backupWarning(path: string): string {
  const isByCodex = /[\\/]sqlite-\d+-\d+([\\/][^\\/]+)?$/.test(path)
  const event = isByCodex
    ? `Codex set a damaged database aside as ${path} and rebuilt it.`
    : `A database was set aside as ${path}, so Codex starts a new one.`
  return `${event} ${contentsText(path, 'held')}`.trim()
}
