import { rename } from 'node:fs/promises'
import { messageOf } from '../../shared/errors.ts'
import { storedFileWords as words } from '../../shared/words/stored-files.ts'
import { type Format, readStored, writeStored } from './stored-file.ts'

/** A file of the user's own state, which is never lost to a bug, a downgrade or a slip of the editor. */
export class KeptFile<T extends object> {
  /** Null if there was nothing to open. */
  readonly initial: T | null
  /** False for a file that must stay as it is: a newer Tender's, or one that could not be read or set aside. */
  readonly writable: boolean
  readonly #write: (value: T) => Promise<void>
  readonly #warn: (text: string) => void
  #saved: Promise<void> = Promise.resolve()
  #lastText = ''
  #failing = false

  static async open<T extends object>(
    path: string,
    format: Format<T>,
    warn: (text: string) => void,
  ): Promise<KeptFile<T>> {
    const stored = await readStored(path, format)
    let writable = stored.kind === 'found' || stored.kind === 'missing'
    if (stored.kind === 'damaged') {
      const aside = `${path}.damaged-${Date.now()}`
      writable = await rename(path, aside).then(
        () => true,
        () => false,
      )
      if (writable) warn(words.setAside(stored.cause, aside))
    }
    if (!writable && 'cause' in stored) warn(words.leftAlone(stored.cause))
    const write = (value: T): Promise<void> => writeStored(path, format, value)
    return new KeptFile(stored.kind === 'found' ? stored.value : null, writable, write, warn)
  }

  private constructor(
    initial: T | null,
    writable: boolean,
    write: (value: T) => Promise<void>,
    warn: (text: string) => void,
  ) {
    this.initial = initial
    this.writable = writable
    this.#write = write
    this.#warn = warn
  }

  /** Never rejects: a failure is told to the user, once until a write succeeds again. */
  save(value: T): Promise<void> {
    const text = JSON.stringify(value)
    if (!this.writable || text === this.#lastText) return this.#saved
    this.#lastText = text
    this.#saved = this.#write(value).then(
      () => void (this.#failing = false),
      (error: unknown) => {
        if (!this.#failing) this.#warn(words.notSaved(messageOf(error)))
        this.#failing = true
        this.#lastText = ''
      },
    )
    return this.#saved
  }
}
