import { constants } from 'node:fs'
import { copyFile, readFile, rename, stat } from 'node:fs/promises'
import { isDeepStrictEqual } from 'node:util'
import pLimit from 'p-limit'
import { codeOf, messageOf, nullIfMissing } from '../../shared/errors.ts'
import { storedFileWords as words } from '../../shared/words/stored-files.ts'
import { currentVersion, type Format, isObject, type JsonObject, versionOf } from './format.ts'
import { parseJson, problemsIn } from './problems.ts'
import { salvage, type Salvaged, withUnknownKeys } from './salvage.ts'
import type { Saves } from './saves.ts'
import { StandingWarning, type Warn } from './standing-warning.ts'
import { backUpEarlierVersion, readWith, serialize, type Stored, writeText } from './stored-file.ts'
import { editTyped, parseTyped } from './typed-json.ts'

export interface UserStateFileOptions {
  saves: Saves
  warn: Warn
}

/** Reads a file of the user's own state, in which a bad value costs only itself. Writes nothing. */
export function readUserState<T>(path: string, format: Format<T>): Promise<Stored<Salvaged<T>>> {
  const syntaxErrors: string[] = []
  const parse = (text: string): unknown => {
    if (!format.typed) return parseJson(text)
    const { json, syntaxError } = parseTyped(text)
    if (syntaxError) syntaxErrors.push(syntaxError)
    return json
  }
  return readWith(path, format, parse, (json, text) => {
    const salvaged = salvage(json, format.schema, problemsIn(text))
    return { ...salvaged, problems: [...syntaxErrors, ...salvaged.problems] }
  })
}

/** A file of the user's own state, which is never lost to a bug, a downgrade or a typing mistake. */
export class UserStateFile<T extends object> {
  /** Null if there was nothing to open. */
  readonly initial: T | null
  /** False for a file that must stay as it is: a newer Tender's, or one that could not be read or set aside. */
  readonly writable: boolean
  readonly #path: string
  readonly #format: Format<T>
  readonly #options: UserStateFileOptions
  readonly #inTurn = pLimit(1)
  readonly #contentsWarning: StandingWarning
  readonly #saveWarning: StandingWarning
  #opened: Salvaged<T> | null
  #written: T | null

  static async open<T extends object>(
    path: string,
    format: Format<T>,
    options: UserStateFileOptions,
  ): Promise<UserStateFile<T>> {
    const { warn } = options
    const stored = await readUserState(path, format)
    let writable = stored.kind === 'found' || stored.kind === 'missing'
    if (stored.kind === 'damaged') {
      const aside = `${path}.damaged-${Date.now()}`
      writable = await rename(path, aside).then(
        () => true,
        () => false,
      )
      if (writable) warn(words.setAside(stored.cause, aside))
    }
    if (!writable && 'cause' in stored) new StandingWarning(warn).set(words.leftAlone(stored.cause))
    const opened = stored.kind === 'found' ? stored.value : null
    return new UserStateFile(path, format, options, opened, writable)
  }

  private constructor(
    path: string,
    format: Format<T>,
    options: UserStateFileOptions,
    opened: Salvaged<T> | null,
    writable: boolean,
  ) {
    this.initial = this.#written = opened?.value ?? null
    this.writable = writable
    this.#path = path
    this.#format = format
    this.#options = options
    this.#opened = opened
    this.#saveWarning = new StandingWarning(options.warn)
    // What is wrong in a file that people edit lasts until they mend it. Any other file is mended by its next write.
    this.#contentsWarning = new StandingWarning(format.typed ? options.warn : (text) => options.warn(text))
    if (opened?.problems.length) this.#contentsWarning.set(words.inPart(path, opened.problems))
  }

  /** Never rejects: a failure is told to the user, once until a write succeeds, and the write is tried again. */
  async save(value: T): Promise<void> {
    if (!this.writable) return
    try {
      await this.#options.saves.save(this.#path, () => this.#inTurn(() => this.#write(value)))
    } catch (error) {
      if (!this.#saveWarning.stands) this.#saveWarning.set(words.notSaved(this.#path, messageOf(error)))
    }
  }

  /** Reads the file again, and gives the top-level values that someone else has changed. Never rejects, or moves it. */
  reread(): Promise<Partial<T>> {
    return this.#inTurn(async () => {
      const path = this.#path
      // An editor may remove or empty a file just before it writes it.
      const text = new TextDecoder().decode(await readFile(path).catch(() => undefined))
      if (!this.writable || text === '') return {}
      const { syntaxError } = parseTyped(text)
      const stored = syntaxError ? { cause: syntaxError } : await readUserState(path, this.#format)
      if ('cause' in stored) this.#contentsWarning.set(words.notReread(path, stored.cause))
      if (!('value' in stored)) return {}
      const { value, problems } = stored.value
      this.#contentsWarning.set(problems.length > 0 ? words.inPart(path, problems) : null)
      const changed = this.#changesIn(value)
      // A bad entry is left out, and so may change no value. The next write must still keep a copy of it.
      const hasNewProblems = !isDeepStrictEqual(problems, this.#opened?.problems ?? [])
      if (changed.length > 0 || hasNewProblems) [this.#opened, this.#written] = [stored.value, value]
      return Object.fromEntries(changed) as Partial<T>
    })
  }

  #changesIn(value: T): [string, unknown][] {
    const before = this.#written ?? this.#format.schema.safeParse({}).data ?? {}
    return Object.entries(value).filter(([key, now]) => !isDeepStrictEqual(now, Reflect.get(before, key)))
  }

  async #write(value: T): Promise<void> {
    if (isDeepStrictEqual(value, this.#written)) return this.#saveWarning.set(null)
    const [path, format] = [this.#path, this.#format]
    const known = this.#opened?.value ?? null
    const isFirst = this.#written === known
    if (isFirst) backUpEarlierVersion(path, format, (text) => parseTyped(text).json)
    if (isFirst && this.#opened?.problems.length) await keepCopyOf(path)
    const json = withUnknownKeys(value, this.#opened?.json, known) as JsonObject
    await writeText(path, (format.typed && (await this.#editedText(value, json))) || serialize(format, json))
    this.#written = value
    this.#saveWarning.set(null)
  }

  /** The file's present text with only the changed keys replaced. Null if it has to be written anew. */
  async #editedText(value: T, json: JsonObject): Promise<string | null> {
    const bytes = await readFile(this.#path).catch(nullIfMissing)
    if (bytes === null) return null
    const text = new TextDecoder().decode(bytes)
    const { json: present, syntaxError } = parseTyped(text)
    if (syntaxError || !isObject(present) || versionOf(present, this.#format) !== currentVersion(this.#format)) {
      await keepCopyOf(this.#path)
      return null
    }
    return editTyped(text, Object.fromEntries(this.#changesIn(value).map(([key]) => [key, json[key]])))
  }
}

/** Copies a file that has something which a write would lose. The copy is named for the file's time, so there is one. */
async function keepCopyOf(path: string): Promise<void> {
  try {
    await copyFile(path, `${path}.damaged-${Math.floor((await stat(path)).mtimeMs)}`, constants.COPYFILE_EXCL)
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') nullIfMissing(error)
  }
}
