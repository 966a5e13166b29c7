// One empty index is kept for each build of Codex, as one file. That is replaced atomically, so neither a crash nor a
// second Tender can leave half of one, and gzip's checksum shows any later damage.
import { rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { gunzipSync, gzipSync } from 'node:zlib'
import * as z from 'zod'
import type { Run } from '../../process/run.ts'
import { readAllStored, readStored, removeAbandonedDrafts, writeStored } from '../../storage/stored-file.ts'
import { type Build, buildSchema, fingerprintOf } from '../home/executable.ts'
import { keyOnHost } from '../home/home.ts'
import { DATABASE_FILE, type EmptyIndex } from './empty-index.ts'

const EMPTY_INDEX = { schema: buildSchema.extend({ files: z.record(z.string().regex(DATABASE_FILE), z.string()) }) }

/** Null if none is kept for this build, or if it is damaged. */
export async function readEmptyIndex(run: Run, build: Build): Promise<EmptyIndex | null> {
  const stored = await readStored(pathOf(run, build), EMPTY_INDEX)
  if (stored.kind !== 'found' || stored.value.fingerprint !== build.fingerprint) return null
  try {
    const files = Object.entries(stored.value.files)
    return new Map(files.map(([name, packed]) => [name, gunzipSync(Buffer.from(packed, 'base64'))]))
  } catch {
    return null
  }
}

/** Stores an empty index for a build of Codex, and removes those of this host's upgraded or uninstalled builds. */
export async function keepEmptyIndex(run: Run, build: Build, index: EmptyIndex): Promise<void> {
  const files = Object.fromEntries([...index].map(([name, bytes]) => [name, gzipSync(bytes).toString('base64')]))
  await writeStored(pathOf(run, build), EMPTY_INDEX, { ...build, files })
  const folder = dirname(pathOf(run, build))
  for (const stored of await readAllStored(folder, EMPTY_INDEX)) {
    if (stored.kind !== 'found' || stored.value.hostId !== build.hostId) continue
    const { hostId, executable, fingerprint } = stored.value
    if ((await fingerprintOf(run.hosts.get(hostId), executable)) !== fingerprint)
      await rm(join(folder, `${stored.id}.json`), { force: true })
  }
  await removeAbandonedDrafts(folder)
}

function pathOf(run: Run, build: Build): string {
  return join(run.dataFolder, 'empty-indexes', `${keyOfBuild(build)}.json`)
}

/** Names the files that are kept for the Codex at one path. A later build at that path takes them over. */
export function keyOfBuild({ hostId, executable }: Build): string {
  return keyOnHost(hostId, executable)
}
