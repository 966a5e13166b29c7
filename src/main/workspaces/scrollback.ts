import { readFile, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { writeFile } from 'atomically'
import { codeOf } from '../../shared/errors.ts'
import type { Pane } from '../panes/pane.ts'
import { KEPT_CHARACTERS } from '../panes/pane-output.ts'
import type { Run } from '../process/run.ts'

/** A pane is saved once it has been quiet for a moment, and during endless output often enough to spare the disk. */
const QUIET_MS = 500
const LONGEST_MS = 30_000

/** Keeps each pane's last output, as the pty gave it, for a restore. Codex redraws its own when it resumes. */
export class Scrollback {
  readonly #run: Run
  readonly #writable: boolean
  readonly #due = new Map<Pane, { since: number; timer: NodeJS.Timeout }>()

  constructor(run: Run, writable: boolean) {
    this.#run = run
    this.#writable = writable
  }

  read(paneId: string): Promise<string> {
    return readFile(this.#path(paneId), 'utf8').catch((error: unknown) => {
      if (codeOf(error) !== 'ENOENT') this.#run.log('Could not read the scrollback of a pane', error)
      return ''
    })
  }

  /** Call at each output. */
  touch(pane: Pane): void {
    const due = this.#due.get(pane)
    if (!due)
      this.#due.set(pane, { since: performance.now(), timer: setTimeout(() => void this.#save(pane), QUIET_MS) })
    else if (performance.now() - due.since < LONGEST_MS) due.timer.refresh()
  }

  async flush(): Promise<void> {
    await Promise.all([...this.#due.keys()].map((pane) => this.#save(pane)))
  }

  remove(pane: Pane): Promise<void> {
    this.#cancel(pane)
    return this.#change(pane, (path) => rm(path, { force: true }))
  }

  async #save(pane: Pane): Promise<void> {
    this.#cancel(pane)
    if (pane.codex) return
    const text = pane.output.textSince().slice(-KEPT_CHARACTERS)
    const written = this.#change(pane, (path) => writeFile(path, text, { mode: 0o600, fsync: false }))
    await Promise.all([written, pane.noteWorkingFolder()])
  }

  #cancel(pane: Pane): void {
    clearTimeout(this.#due.get(pane)?.timer)
    this.#due.delete(pane)
  }

  async #change(pane: Pane, change: (path: string) => Promise<void>): Promise<void> {
    if (!this.#writable) return
    const { saves, log } = this.#run
    const path = this.#path(pane.id)
    await saves.save(path, () => change(path)).catch((error: unknown) => log('Could not save scrollback', error))
  }

  #path(paneId: string): string {
    return join(this.#run.dataFolder, 'scrollback', `${paneId}.txt`)
  }
}
