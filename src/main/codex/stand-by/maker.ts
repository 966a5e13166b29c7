import { mkdir, writeFile } from 'node:fs/promises'
import { pinnedText } from '../../../shared/codex/words/stand-by.ts'
import { fingerprintOf } from '../home/executable.ts'
import { randomId } from '../../process/identity.ts'
import type { Recovery } from '../recovery/recovery.ts'
import type { Gate } from '../recovery/start-gate.ts'
import { noteEarlier } from './earlier.ts'
import { type EmptyIndex, makeEmptyIndex } from './empty-index.ts'
import { keepEmptyIndex, readEmptyIndex } from './kept-empty-index.ts'
import { type StandByRecord, StandByRecords } from './records.ts'

/** Makes a stand-by's folder, as a copy of the empty index of its build of Codex. */
export class StandByMaker {
  readonly #recovery: Recovery
  /** By build, so that a click during the preparation does not start a second Codex. */
  readonly #underWay = new Map<string, Promise<EmptyIndex>>()

  constructor(recovery: Recovery) {
    this.#recovery = recovery
  }

  /** Gives the record of an open stand-by that this process owns. */
  async make(gate: Gate, resumes?: string): Promise<StandByRecord> {
    const { home } = gate
    const { run } = this.#recovery
    const index = await this.emptyIndex(gate)
    const records = new StandByRecords(run, home)
    const making = await this.#begin(records)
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

  /** Starts Codex only for the first stand-by of a build. */
  async emptyIndex(gate: Gate): Promise<EmptyIndex> {
    const { home, executable } = gate
    const { run } = this.#recovery
    if (home.pinnedBy) throw new Error(pinnedText(home.pinnedBy))
    const build = { hostId: home.host.id, executable, fingerprint: await fingerprintOf(home.host, executable) }
    const readOrMake = async (): Promise<EmptyIndex> => {
      const kept = await readEmptyIndex(run, build)
      if (kept) return kept
      const records = new StandByRecords(run, home)
      const record = await this.#begin(records)
      const index = await makeEmptyIndex(this.#recovery, gate, record).finally(() => records.remove(record))
      await keepEmptyIndex(run, build, index).catch((error: unknown) => run.log('Could not keep an empty index', error))
      return index
    }
    const key = JSON.stringify(build)
    const index = this.#underWay.get(key) ?? readOrMake().finally(() => this.#underWay.delete(key))
    this.#underWay.set(key, index)
    return index
  }

  async #begin(records: StandByRecords): Promise<StandByRecord> {
    const order = ((await records.list()).at(-1)?.order ?? 0) + 1
    const record = await records.blank(randomId(), order, { kind: 'making', owner: this.#recovery.run.children.self })
    await records.write(record)
    return record
  }
}
