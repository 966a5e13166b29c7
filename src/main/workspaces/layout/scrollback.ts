import { readFile, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { writeFile } from 'atomically'
import { nullIfMissing } from '../../../shared/errors.ts'
import type { Pane } from '../../panes/pane.ts'
import type { SavedPane } from '../../panes/saved-pane.ts'
import { type SavedScreen, unpackScreen } from '../../panes/screen/saved-screen.ts'
import type { Run } from '../../process/run.ts'
import { namesIn } from '../../storage/folders.ts'
import { removeAbandonedDrafts } from '../../storage/stored-file.ts'

/** The more a pane holds, the longer its next save waits, so that saving costs the disk and the processor little. */
const PAUSE = { leastMs: 500, mostMs: 60_000, charactersPerMs: 20 }

/** A shell has changed its folder, if at all, by the time that it has been quiet this long. */
const FOLDER_QUIET_MS = 500

const SNAPSHOT = '.json.gz'

/** The older format, a pane's raw output. It is read only if the pane has no snapshot. */
const RAW = '.txt'

interface SaveState {
  saveTimer?: NodeJS.Timeout
  folderTimer?: NodeJS.Timeout
  saving?: Promise<void>
  notBefore: number
  onWritten(): void
}

/** Saves what each pane shows, and where a shell is, for the next run. */
export class Scrollback {
  readonly #run: Run
  readonly #folder: string
  readonly #writable: boolean
  readonly #saveStates = new Map<Pane, SaveState>()

  constructor(run: Run, writable: boolean) {
    this.#run = run
    this.#folder = join(run.dataFolder, 'scrollback')
    this.#writable = writable
  }

  /** Null if there is none, or if it cannot be read. */
  async read({ id, size }: SavedPane): Promise<SavedScreen | null> {
    const ifThere = (ending: string): Promise<Buffer | null> => readFile(this.#path(id, ending)).catch(nullIfMissing)
    try {
      const packed = await ifThere(SNAPSHOT)
      const screen = packed ? unpackScreen(packed) : { size, text: String((await ifThere(RAW)) ?? '') }
      return screen.text === '' ? null : screen
    } catch (error) {
      this.#run.log('Could not read the scrollback of a pane', error)
      return null
    }
  }

  /** Deletes the drafts that a crash has left, and the files of every pane but these. Call it before `keep` has saved any. */
  async sweep(paneIds: string[]): Promise<void> {
    const own = new Set(paneIds.flatMap((id) => [id + SNAPSHOT, id + RAW]))
    try {
      const strays = (await namesIn(this.#folder)).filter((name) => /^[0-9a-f]+\./.test(name) && !own.has(name))
      await Promise.all(strays.map((name) => rm(join(this.#folder, name), { force: true })))
      await removeAbandonedDrafts(this.#run.dataFolder)
    } catch (error) {
      this.#run.log('Could not remove the scrollback of lost panes', error)
    }
  }

  /** Saves a pane from now on, some time after each output. */
  keep(pane: Pane): void {
    if (pane.program.redrawsOnResume) return
    const saveState: SaveState = {
      notBefore: 0,
      onWritten: () => {
        const pauseMs = Math.max(PAUSE.leastMs, saveState.notBefore - performance.now())
        saveState.saveTimer ??= setTimeout(() => void this.#save(pane, saveState), pauseMs)
        saveState.folderTimer =
          saveState.folderTimer?.refresh() ?? setTimeout(() => void this.#noteFolder(pane, saveState), FOLDER_QUIET_MS)
      },
    }
    this.#saveStates.set(pane, saveState)
    pane.screen.on('written', saveState.onWritten)
  }

  /** Saves at once, and leaves nothing on disk but what the pane now shows. */
  async saveNow(pane: Pane): Promise<void> {
    const saveState = this.#saveStates.get(pane)
    await Promise.all([saveState && this.#save(pane, saveState), this.#delete(pane, RAW)])
  }

  async remove(pane: Pane): Promise<void> {
    await this.#letGo(pane)?.saving
    await Promise.all([this.#delete(pane, SNAPSHOT), this.#delete(pane, RAW)])
  }

  /** Makes the saves that are due, and no later one. */
  async close(): Promise<void> {
    const closing = [...this.#saveStates].map(async ([pane, saveState]) => {
      const { saveTimer, folderTimer } = saveState
      this.#letGo(pane)
      await Promise.all([
        saveTimer ? this.#save(pane, saveState) : saveState.saving,
        folderTimer && this.#noteFolder(pane, saveState),
      ])
    })
    await Promise.all(closing)
  }

  #letGo(pane: Pane): SaveState | undefined {
    const saveState = this.#saveStates.get(pane)
    this.#saveStates.delete(pane)
    clearTimeout(saveState?.saveTimer)
    clearTimeout(saveState?.folderTimer)
    if (saveState) pane.screen.off('written', saveState.onWritten)
    return saveState
  }

  #save(pane: Pane, saveState: SaveState): Promise<void> {
    clearTimeout(saveState.saveTimer)
    saveState.saveTimer = undefined
    const write = async (): Promise<void> => {
      const { bytes, characters } = await pane.screen.save()
      const pauseMs = Math.min(PAUSE.mostMs, characters / PAUSE.charactersPerMs)
      saveState.notBefore = performance.now() + pauseMs
      // Output that came during this save has set a timer without knowing its size.
      if (saveState.saveTimer && this.#saveStates.has(pane)) {
        clearTimeout(saveState.saveTimer)
        saveState.saveTimer = setTimeout(() => void this.#save(pane, saveState), Math.max(PAUSE.leastMs, pauseMs))
      }
      await this.#change(pane, SNAPSHOT, (path) => writeFile(path, bytes, { mode: 0o600, fsync: false }))
    }
    return (saveState.saving = write().catch((error: unknown) => this.#run.log('Could not save scrollback', error)))
  }

  #noteFolder(pane: Pane, saveState: SaveState): Promise<void> {
    saveState.folderTimer = undefined
    return pane.noteWorkingFolder().catch((error: unknown) => this.#run.log("Could not note a shell's folder", error))
  }

  #delete(pane: Pane, ending: string): Promise<void> {
    return this.#change(pane, ending, (path) => rm(path, { force: true })).catch((error: unknown) =>
      this.#run.log('Could not delete scrollback', error),
    )
  }

  async #change({ id }: Pane, ending: string, change: (path: string) => Promise<void>): Promise<void> {
    const path = this.#path(id, ending)
    if (this.#writable) await this.#run.saves.save(path, () => change(path))
  }

  #path(paneId: string, ending: string): string {
    return join(this.#folder, paneId + ending)
  }
}
