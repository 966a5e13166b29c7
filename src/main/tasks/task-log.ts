import { appendFile, readFile } from 'node:fs/promises'
import { writeFile } from 'atomically'
import { codeOf, type Log } from '../../shared/errors.ts'
import { OUTPUT_DROPPED } from '../../shared/words/tasks.ts'

/** Some ten thousand lines. Memory and the file each hold up to twice this, so that trimming is rare. */
export const LOG_CHARACTERS = 1_000_000

/** Output is saved in batches, so a flood costs the disk one tail a batch. A crash loses at most this much. */
const SAVE_DELAY_MS = 500

/** The end of a task's output. Writing never waits and never fails: on a full disk the tail lives on in memory. */
export class TaskLog {
  readonly #path: string
  readonly #log: Log
  /** Null when the file is all there is. */
  #tail: string | null = null
  /** How much of the tail the file holds, or null if the file has to be written anew. */
  #saved: number | null = null
  #saving: Promise<void> = Promise.resolve()
  #timer: NodeJS.Timeout | undefined
  #open = false
  #failing = false

  constructor(path: string, log: Log) {
    this.#path = path
    this.#log = log
  }

  /** Begins an empty log. An earlier file stays until the first save. */
  open(): void {
    this.#tail = ''
    this.#open = true
    this.write('')
  }

  write(text: string): void {
    if (!this.#open) return
    let tail = `${this.#tail}${text}`
    if (tail.length > 2 * LOG_CHARACTERS) {
      tail = tail.slice(-LOG_CHARACTERS - 1)
      this.#saved = null
    }
    this.#tail = tail
    this.#timer ??= setTimeout(() => void this.#save(), SAVE_DELAY_MS)
  }

  async read(): Promise<string> {
    const text = this.#tail ?? (await readFile(this.#path, 'utf8').catch(emptyIfMissing))
    if (text.length <= LOG_CHARACTERS) return text
    // From the start of a line, unless the output has hardly any.
    return `${OUTPUT_DROPPED}\n${text.slice(-LOG_CHARACTERS).replace(/^[^\n]{0,1000}\n|^\p{Cs}/u, '')}`
  }

  async close(): Promise<void> {
    if (!this.#open) return
    this.#open = false
    clearTimeout(this.#timer)
    await this.#save()
    if (!this.#failing) this.#tail = null
  }

  #save(): Promise<void> {
    return (this.#saving = this.#saving.then(async () => {
      const [tail, saved] = [this.#tail ?? '', this.#saved]
      this.#saved = tail.length
      this.#timer = undefined
      try {
        if (saved === null) await writeFile(this.#path, tail, { mode: 0o600, fsync: false })
        else await appendFile(this.#path, tail.slice(saved), { mode: 0o600 })
        this.#failing = false
      } catch (error) {
        if (!this.#failing) this.#log(`Could not save ${this.#path}`, error)
        this.#failing = true
        this.#saved = null
      }
    }))
  }
}

function emptyIfMissing(error: unknown): string {
  if (codeOf(error) === 'ENOENT') return ''
  throw error
}
