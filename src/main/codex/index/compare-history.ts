// Compares an index's rows with a listing of the history. It has no I/O, so it serves a worker thread and a WSL distro.
import { HIDDEN_LIMIT, type HiddenConversation } from '../../../shared/codex/findings.ts'
import { plainPath } from '../../../shared/paths.ts'
import type { Row } from '../../sqlite/read-only-database.ts'
import { type HistoryFile, idsInName } from './history.ts'

/** Resuming takes one and a half times a conversation's size in memory. */
const HUGE_BYTES = 100e6

/** Codex's picker shows only conversations from these sources, and archived ones only on request. */
export const THREADS_QUERY = `SELECT id, rollout_path AS path, cwd, model_provider AS provider, updated_at AS updatedAt,
  substr(coalesce(nullif(name, ''), nullif(title, ''), preview), 1, 100) AS title, preview = '' AS noPreview,
  archived = 0 AND source IN ('cli', 'vscode') AS forPicker FROM threads ORDER BY updated_at DESC, id`

/** How far Codex has read each file into its transcripts. The key is the last id in the file's name. */
export const OFFSETS_QUERY =
  'SELECT thread_id AS id, next_rollout_byte_offset AS bytes FROM thread_history_projection_state'

export type PickerEntry = Omit<HiddenConversation, 'resumeArguments'> & { updatedAt: number }

/** The picker's conversations that share a folder and a provider. */
export interface PickerGroup {
  folder: string
  provider: string
  count: number
  latest: PickerEntry[]
}

/** Only the differences, so that little crosses to the main thread. A `file` is relative to the home, with `/`. */
export interface Comparison {
  fileCount: number
  /** One file for each conversation that has no row. `id` is null if the name has none. */
  rowless: { id: string | null; file: string; isRewound: boolean }[]
  /** Rows whose path is not exactly that of a file. `file` is one that has the row's id. */
  unmatched: { id: string; rowPath: string; file: string | null }[]
  /** Files that end before the place that Codex has read up to. */
  shortened: string[]
  /** Largest first. */
  huge: HistoryFile[]
  groups: PickerGroup[]
  withoutPreview: (PickerEntry & { file: string })[]
}

export function compareHistory(home: string, files: HistoryFile[], threads: Row[], offsets: Row[]): Comparison {
  const readUpTo = new Map(offsets.map(({ id, bytes }) => [id, Number(bytes)]))
  const byId = new Map<string, string[]>()
  const byPath = new Map<string, string>()
  const shortened: string[] = []
  for (const { path, bytes } of files) {
    const ids = idsInName(path)
    byId.set(ids[0] ?? path, [...(byId.get(ids[0] ?? path) ?? []), path])
    byPath.set(comparablePath(`${home}/${path}`), path)
    if (!path.endsWith('.zst') && bytes < (readUpTo.get(ids.at(-1)) ?? 0)) shortened.push(path)
  }

  const unmatched: Comparison['unmatched'] = []
  const withoutPreview: Comparison['withoutPreview'] = []
  const groups = new Map<string, PickerGroup>()
  const indexed = new Set<string>()
  for (const row of threads) {
    const [id, rowPath] = [String(row.id), String(row.path)]
    const exact = byPath.get(comparablePath(rowPath))
    const file = exact ?? fileOfRow(byId.get(id) ?? [], rowPath)
    indexed.add(id)
    if (exact) indexed.add(idsInName(exact)[0] ?? exact)
    else unmatched.push({ id, rowPath, file })
    if (file === null || !row.forPicker) continue
    if (row.noPreview) withoutPreview.push({ ...entryOf(row), file })
    else addTo(groups, entryOf(row))
  }

  return {
    fileCount: files.length,
    rowless: [...byId]
      .filter(([id]) => !indexed.has(id))
      .flatMap(([, [file, other]]) => (file ? [{ id: idsInName(file)[0] ?? null, file, isRewound: !!other }] : [])),
    unmatched,
    shortened,
    huge: files.filter(({ bytes }) => bytes >= HUGE_BYTES).sort((a, b) => b.bytes - a.bytes),
    groups: [...groups.values()],
    withoutPreview,
  }
}

/**
 * A path in the form in which rows and files are compared. Codex compresses a file without changing its row, and on
 * Windows it may mark a path as a long one.
 */
function comparablePath(path: string): string {
  return plainPath(path)
    .replace(/\.zst$/, '')
    .replaceAll('\\', '/')
}

/**
 * Picks the file that a row stands for. A rewound conversation has several files, of which its row means the one with
 * the same name.
 */
function fileOfRow(files: string[], rowPath: string): string | null {
  const name = comparablePath(rowPath).split('/').at(-1)
  return files.find((file) => comparablePath(file).endsWith(`/${name}`)) ?? files[0] ?? null
}

function entryOf({ id, title, cwd, provider, updatedAt }: Row): PickerEntry {
  return {
    id: String(id),
    title: String(title).replace(/\s+/g, ' '),
    folder: plainPath(String(cwd)),
    provider: String(provider),
    updatedAt: Number(updatedAt),
  }
}

function addTo(groups: Map<string, PickerGroup>, entry: PickerEntry): void {
  const { folder, provider } = entry
  const key = `${provider}\0${folder}`
  const group = groups.get(key) ?? { folder, provider, count: 0, latest: [] }
  groups.set(key, group)
  group.count += 1
  if (group.latest.length < HIDDEN_LIMIT) group.latest.push(entry)
}
