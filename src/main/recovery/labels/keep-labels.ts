import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { Home } from '../../codex/home.ts'
import { rolloutsByConversation } from '../../codex/rollout-files.ts'
import type { Run } from '../../process/run.ts'
import { readStored, writeStored } from '../../storage/stored-file.ts'
import { copyWithAdditions, type Evidence, LABEL_COPY, type LabelCopy, updatedCopy } from './label-copy.ts'
import { type Reading, readLabels, readNameList } from './read-labels.ts'

/** Whether a rebuild of this index could be made good. */
export async function hasLabelCopy(run: Run, home: Home): Promise<boolean> {
  return (await readStored(pathOf(run, home), LABEL_COPY)).kind === 'found'
}

/** Brings the copy up to date before something that may lose labels. A failure is logged, and holds nothing up. */
export async function copyLabels(run: Run, home: Home): Promise<void> {
  await keepLabels(run, home).catch((error: unknown) =>
    run.log(`Could not copy the names, pins and goals of ${home.path}`, error),
  )
}

/**
 * Brings Tender's copy up to date with the index, and starts no Codex. Null if the index is not ready, or is damaged.
 * What can still be read of a damaged one is added to the copy, and takes nothing out of it.
 */
export async function keepLabels(run: Run, home: Home): Promise<{ copy: LabelCopy; reading: Reading } | null> {
  const path = pathOf(run, home)
  const stored = await readStored(path, LABEL_COPY)
  if (stored.kind === 'newer' || stored.kind === 'unreadable') throw new Error(stored.cause)
  const reading = await readLabels(home).catch(async (error: unknown) => {
    const { state, database } = await home.reader.inspect(home.sqliteHome)
    if (state === 'ready' && database !== null && !(await home.reader.findDamage(database))) throw error
    return null
  })
  if (!reading) return null
  const before = stored.kind === 'found' ? stored.value : null
  const copy = updatedCopy(before, reading, await evidenceFor(home, before, reading))
  if (isDeepStrictEqual(copy, before)) return { copy, reading }
  if (before && (await isDamaged(home, reading))) {
    const added = copyWithAdditions(before, reading)
    if (!isDeepStrictEqual(added, before)) await writeStored(path, LABEL_COPY, added)
    return null
  }
  await writeStored(path, LABEL_COPY, copy)
  return { copy, reading }
}

async function isDamaged({ reader }: Home, { databases }: Reading): Promise<boolean> {
  for (const database of databases) if (await reader.findDamage(database)) return true
  return false
}

/** Reads the home's files only where the copy cannot be brought up to date without them. */
async function evidenceFor(home: Home, copy: LabelCopy | null, { builds, archived }: Reading): Promise<Evidence> {
  const isRebuilt = copy !== null && copy.builds.index !== builds.index
  const rowsHaveGone = !isRebuilt && copy?.seen.some(({ kind, id }) => kind !== 'section' && !archived.has(id))
  const onDisk = rowsHaveGone ? await rolloutsByConversation(home) : new Map()
  return {
    // A home with no conversation at all is more likely out of reach than emptied.
    isDeleted: (id) => archived.size > 0 && onDisk.size > 0 && !onDisk.has(id),
    latestNames: isRebuilt ? await readNameList(home) : new Map(),
  }
}

function pathOf({ dataFolder }: Run, { key }: Home): string {
  return join(dataFolder, 'labels', `${key}.json`)
}
