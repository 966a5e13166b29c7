import { EventEmitter } from 'node:events'
import type { Size } from '../../../shared/panes.ts'
import { DARK_THEME, LIGHT_THEME, type Theme } from '../../../shared/terminal/themes.ts'
import { WorkerThread } from '../../process/worker-thread.ts'
import type { HeadlessScreen } from './headless-screen.ts'
import type { SavedScreen } from './saved-screen.ts'
import type { ScreenFunctions } from './screen-worker.ts'

/** The thread that holds every pane's screen. Emits `died` if it has lost them. The next call then starts another. */
export class ScreenThread extends EventEmitter<{ died: [error: unknown]; failed: [error: unknown] }> {
  readonly #thread: WorkerThread<ScreenFunctions>
  #isDark = true
  #themes = { dark: DARK_THEME, light: LIGHT_THEME }
  #isStarted = false
  #hasEnded = false
  #causeOfDeath: unknown

  constructor(script: string) {
    super()
    this.setMaxListeners(0)
    this.#thread = new WorkerThread(script, {
      onDeath: (error) => {
        this.#isStarted = false
        this.#causeOfDeath = error
        this.emit('died', error)
      },
    })
  }

  /** Chooses the colours with which programs' queries are answered. */
  setDark(isDark: boolean): void {
    this.#isDark = isDark
    this.#sendTheme()
  }

  setThemes(themes: { dark: Theme; light: Theme }): void {
    this.#themes = themes
    this.#sendTheme()
  }

  #sendTheme(): void {
    const theme = this.#isDark ? this.#themes.dark : this.#themes.light
    if (this.#isStarted) this.#thread.call('setTheme', theme).catch(this.report)
  }

  /** Starts the thread ahead of its first screen, as it takes a moment to load. */
  start(): void {
    if (this.#isStarted) return
    this.#isStarted = true
    this.#sendTheme()
  }

  open(id: string, size: Size, saved: SavedScreen | null): void {
    this.start()
    this.#thread.call('open', id, size, saved).catch(this.report)
  }

  use<Method extends keyof HeadlessScreen>(
    id: string,
    method: Method,
    args: Parameters<HeadlessScreen[Method]>,
  ): ReturnType<HeadlessScreen[Method]> {
    return this.#thread.call('use', id, method, args) as ReturnType<HeadlessScreen[Method]>
  }

  /** Emits `failed` for a call that nobody waits for, unless it was rejected because the thread has ended. */
  readonly report = (error: unknown): void => {
    if (!this.#hasEnded && error !== this.#causeOfDeath) this.emit('failed', error)
  }

  close(): Promise<void> {
    this.#hasEnded = true
    return this.#thread.close()
  }
}
