import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { isInterrupted } from '../../../shared/codex/index-status.ts'
import { ShuttingDownError } from '../../process/children.ts'
import type { Run } from '../../process/run.ts'
import { readStored, writeStored } from '../../storage/stored-file.ts'
import type { Home } from '../home/home.ts'
import { databaseOf, indexesIn, inspectIndex } from '../index/databases.ts'
import { readRenamings } from '../index/renamings.ts'
import { rolloutsByConversation } from '../index/rollout-files.ts'
import { standByConversations } from '../stand-by/in-use.ts'
import {
  copyWithAdditions,
  type Evidence,
  LABEL_COPY,
  type LabelCopy,
  type LabelSnapshot,
  updatedCopy,
} from './label-copy.ts'
import { databaseIdOf, readLabels, readNameList } from './read-labels.ts'

/** Whether a rebuild of this index could be made good. */
export async function hasLabelCopy(run: Run, home: Home): Promise<boolean> {
  return (await readStored(pathOf(run, home), LABEL_COPY)).kind === 'found'
}

/** Brings the copy up to date before something that may lose labels. A failure is logged, and holds nothing up. */
export async function copyLabels(run: Run, home: Home): Promise<void> {
  await keepLabels(run, home).catch((error: unknown) => {
    if (!run.children.closed) run.log(`Could not copy the names, pins and goals of ${home.path}`, error)
  })
}

/**
 * Brings Tender's copy up to date with the index, and starts no Codex. Null if the index is not ready, or is damaged.
 * What can still be read of a damaged one is added to the copy, and takes nothing out of it.
 */
export async function keepLabels(run: Run, home: Home): Promise<{ copy: LabelCopy; snapshot: LabelSnapshot } | null> {
  const path = pathOf(run, home)
  // Nothing waits for this at a quit, so a write that began then would be cut short and leave its temporary file.
  const save = (copy: LabelCopy): Promise<void> =>
    run.children.closed ? Promise.reject(new ShuttingDownError()) : writeStored(path, LABEL_COPY, copy)
  const stored = await readStored(path, LABEL_COPY)
  if (stored.kind === 'newer' || stored.kind === 'unreadable') throw new Error(stored.cause)
  const kept = stored.kind === 'found' ? stored.value : null
  const before = await copyOfEarlierIndex(home, kept)
  if (before && !isDeepStrictEqual(before, kept)) await save(before)
  // Before the rows, so that a name which is given in between does not look lost.
  const nameList = await readNameList(home).catch((error: unknown) => {
    run.log(`Could not read the list of names in ${home.path}`, error)
    return new Map<string, string>()
  })
  const snapshot = await readLabels(home).catch(async (error: unknown) => {
    const { state, database } = await inspectIndex(home)
    if (state === 'ready' && database !== null && !(await home.reader.findDamage(database))) throw error
    return null
  })
  if (!snapshot) return null
  const copy = updatedCopy(before, snapshot, {
    isDeleted: await deletionTest(home, before, snapshot),
    latestNames: await namesToGoBy(run, home, nameList, snapshot, isRebuilt(before, snapshot)),
  })
  if (isDeepStrictEqual(copy, before)) return { copy, snapshot }
  if (before && (await isDamaged(home, snapshot))) {
    const added = copyWithAdditions(before, snapshot)
    if (!isDeepStrictEqual(added, before)) await save(added)
    return null
  }
  await save(copy)
  return !before && copy.lost.length > 0 && (await isDamaged(home, snapshot)) ? null : { copy, snapshot }
}

/**
 * A Codex with an index of a new name starts that one afresh, and leaves the names and pins behind in the earlier one.
 * So this updates a copy from the index that it was made from, if Codex now uses another. With no copy, it makes one
 * from the earlier index, but only while the new one is unfinished: later, the user may have taken a label off there.
 */
async function copyOfEarlierIndex(home: Home, copy: LabelCopy | null): Promise<LabelCopy | null> {
  const { host, reader, sqliteHome } = home
  const own = await databaseOf(home, 'index')
  const others = (await indexesIn(home)).filter((name) => host.path.join(sqliteHome, name) !== own)
  if (others.length === 0) return copy
  if (!copy) {
    const verdict = await inspectIndex(home)
    if (verdict.state !== 'unindexed' && !isInterrupted(verdict)) return null
  }
  for (const name of others.toReversed()) {
    const path = host.path.join(sqliteHome, name)
    if (copy && (await databaseIdOf(home, path).catch(() => null)) !== copy.builds.index) continue
    const snapshot = await readLabels(home, name).catch(() => null)
    if (!snapshot || (await reader.findDamage(path))) continue
    return updatedCopy(copy, snapshot, { isDeleted: () => false, latestNames: new Map() })
  }
  return copy
}

async function isDamaged({ reader }: Home, { databases }: LabelSnapshot): Promise<boolean> {
  for (const database of databases) if (await reader.findDamage(database)) return true
  return false
}

function isRebuilt(copy: LabelCopy | null, { builds }: LabelSnapshot): boolean {
  return copy !== null && copy.builds.index !== builds.index
}

/** Reads the home's files only where the copy cannot be brought up to date without them. */
async function deletionTest(
  home: Home,
  copy: LabelCopy | null,
  snapshot: LabelSnapshot,
): Promise<Evidence['isDeleted']> {
  const { archived } = snapshot
  const rowsHaveGone =
    !isRebuilt(copy, snapshot) && copy?.seen.some(({ kind, id }) => kind !== 'section' && !archived.has(id))
  const onDisk = rowsHaveGone ? await rolloutsByConversation(home) : new Map()
  // A home with no conversation at all is more likely out of reach than emptied.
  return (id) => archived.size > 0 && onDisk.size > 0 && !onDisk.has(id)
}

/**
 * The part of Codex's list of names that the index may have lost. A row with no name counts whether or not Tender saw
 * the rebuild. Just after one, so does a conversation with no row yet, for which the copy may have an older name.
 */
async function namesToGoBy(
  run: Run,
  home: Home,
  nameList: Map<string, string>,
  { labels, archived, databases: [index = ''] }: LabelSnapshot,
  afterRebuild: boolean,
): Promise<Map<string, string>> {
  const named = new Set(labels.flatMap(({ kind, id }) => (kind === 'name' ? id : [])))
  const names = new Map([...nameList].filter(([id]) => !named.has(id) && (afterRebuild || archived.has(id))))
  if (names.size === 0) return names
  // A name that was given on a stand-by is not lost, and is for the hand-back to bring in. Codex may have made it up.
  const onStandBy = await standByConversations(run, home)
  const renamings = onStandBy && afterRebuild ? await readRenamings(home) : null
  for (const [id, madeAt] of onStandBy ?? []) {
    const earlier = renamings?.get(id)?.findLast(({ at }) => at < madeAt)
    if (earlier && names.has(id)) names.set(id, earlier.name)
    else names.delete(id)
  }
  // In the older file format, a name that equals the first message cannot be told from none.
  const longest = [...names.values()].reduce((most, { length }) => Math.max(most, length), 0)
  const sql = 'SELECT id, trim(title) AS title FROM threads WHERE length(trim(title)) <= ?'
  for (const { id, title } of await home.reader.query(index, sql, longest)) {
    if (names.get(String(id)) === title) names.set(String(id), '')
  }
  return names
}

function pathOf({ dataFolder }: Run, { key }: Home): string {
  return join(dataFolder, 'labels', `${key}.json`)
}
