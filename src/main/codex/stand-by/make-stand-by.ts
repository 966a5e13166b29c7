import { mkdir, writeFile } from 'node:fs/promises'
import { pinnedText } from '../../../shared/codex/words/stand-by.ts'
import { randomId } from '../../process/identity.ts'
import type { Run } from '../../process/run.ts'
import { buildOf } from '../home/executable.ts'
import type { Gate } from '../recovery/start-gate.ts'
import { type EmptyIndex, startOnEmptyHome } from './empty-index.ts'
import { keepEmptyIndex, readEmptyIndex } from './kept-empty-index.ts'
import { type StandByRecord, StandByRecords } from './records.ts'
import { noteEarlier } from './work.ts'

/** Makes a stand-by's folder, as a copy of its build's empty index. Gives its record, open and owned by this process. */
export async function makeStandBy(run: Run, gate: Gate, resumes?: string): Promise<StandByRecord> {
  const { home } = gate
  const index = await emptyIndexOf(run, gate)
  const records = new StandByRecords(run, home)
  const order = ((await records.list()).at(-1)?.order ?? 0) + 1
  const making = await records.blank(randomId(), order, { kind: 'making', owner: run.children.self })
  await records.write(making)
  const open: StandByRecord = { ...making, stage: { kind: 'open', owner: run.children.self, resumes } }
  try {
    const outside = (name: string): string => home.host.outsidePath(home.host.path.join(open.folder, name))
    await mkdir(outside('.'), { recursive: true, mode: 0o700 })
    const writes = [...index].map(([name, bytes]) => writeFile(outside(name), bytes, { mode: 0o600, flush: true }))
    writes.push(noteEarlier(home, open.folder))
    // No write may still be under way when a failure removes the folder.
    await Promise.allSettled(writes)
    await Promise.all(writes)
    await records.write(open)
    return open
  } catch (error) {
    await records.remove(making)
    throw error
  }
}

/** The gate has kept one while it learnt the build's databases. Codex is started only if that is missing or damaged. */
async function emptyIndexOf(run: Run, { home, executable }: Gate): Promise<EmptyIndex> {
  if (home.pinnedBy) throw new Error(pinnedText(home.pinnedBy))
  const build = await buildOf(home.host, executable)
  const kept = await readEmptyIndex(run, build)
  if (kept) return kept
  const { index } = await startOnEmptyHome(run, home, executable)
  if (index instanceof Error) throw index
  await keepEmptyIndex(run, build, index).catch((error: unknown) => run.log('Could not keep an empty index', error))
  return index
}
