import { appendFile, readFile } from 'node:fs/promises'
import { writeFile } from 'atomically'
import { type Log, nullIfMissing } from '../../shared/errors.ts'
import { OUTPUT_DROPPED } from '../../shared/words/tasks.ts'
import type { Run } from '../process/run.ts'
import type { Saves } from '../storage/saves.ts'

/** Some ten thousand lines. Memory and the file each hold up to twice this, so that trimming is rare. */
export const LOG_BYTES = 1_000_000

/** Output is saved in batches, so a flood costs the disk one tail a batch. A crash loses at most this much. */
const SAVE_DELAY_MS = 500

/** The end of a task's output. Writing never waits and never fails: on a full disk the tail lives on in memory. */
export class TaskLog {
  readonly #path: string
  readonly #log: Log
  readonly #saves: Saves
  /** Null when the file is all there is. */
  #tail: Buffer | null = null
  #length = 0
  /** How much of the tail the file holds, or null if the file has to be written anew. */
  #saved: number | null = null
  #timer: NodeJS.Timeout | undefined
  #open = false
  #failing = false

  constructor(path: string, { log, saves }: Pick<Run, 'log' | 'saves'>) {
    this.#path = path
    this.#log = log
    this.#saves = saves
  }

  /** Begins an empty log, in place of any earlier one. */
  open(): void {
    this.#tail = Buffer.alloc(2 * LOG_BYTES)
    this.#open = true
    void this.#save()
  }

  write(output: string | Buffer): void {
    if (!this.#open || !this.#tail) return
    const bytes = (typeof output === 'string' ? Buffer.from(output) : output).subarray(-LOG_BYTES - 1)
    if (this.#length + bytes.length > this.#tail.length) {
      const kept = LOG_BYTES + 1 - bytes.length
      this.#tail.copyWithin(0, this.#length - kept, this.#length)
      this.#length = kept
      this.#saved = null
    }
    this.#length += bytes.copy(this.#tail, this.#length)
    this.#timer ??= setTimeout(() => void this.#save(), SAVE_DELAY_MS)
  }

  /** At most the last `limit` bytes. */
  async read(limit = LOG_BYTES): Promise<string> {
    const bytes = this.#tail?.subarray(0, this.#length) ?? (await readFile(this.#path).catch(nullIfMissing))
    if (!bytes) return ''
    const text = bytes.subarray(-limit).toString()
    // From the start of a line, unless the output has hardly any.
    return bytes.length <= limit ? text : `${OUTPUT_DROPPED}\n${text.replace(/^[^\n]{0,1000}\n|^\uFFFD+/, '')}`
  }

  async close(): Promise<void> {
    this.#open = false
    clearTimeout(this.#timer)
    await this.#save()
  }

  async #save(): Promise<void> {
    try {
      await this.#saves.save(this.#path, () => this.#writeUnsaved())
    } catch (error) {
      if (!this.#failing) this.#log(`Could not save ${this.#path}`, error)
      this.#failing = true
    }
  }

  async #writeUnsaved(): Promise<void> {
    if (!this.#tail) return
    const [saved, isLast] = [this.#saved, !this.#open]
    // A copy, since more output can move the tail during the write.
    const unsaved = Buffer.from(this.#tail.subarray(saved ?? 0, this.#length))
    this.#saved = this.#length
    this.#timer = undefined
    try {
      if (saved === null) await writeFile(this.#path, unsaved, { mode: 0o600, fsync: false })
      else await appendFile(this.#path, unsaved, { mode: 0o600 })
    } catch (error) {
      this.#saved = null
      throw error
    }
    this.#failing = false
    if (isLast) this.#tail = null
  }
}
