import { EventEmitter } from 'node:events'
import { unwatchFile, watchFile } from 'node:fs'
import { join } from 'node:path'
import { SETTINGS_FILE, SETTINGS_FORMAT, settingsSchema } from '../../shared/schemas/settings.ts'
import type { Settings } from '../../shared/settings.ts'
import type { Run } from '../process/run.ts'
import type { Shutdown } from '../process/shutdown.ts'
import type { Warn } from '../storage/standing-warning.ts'
import { UserStateFile } from '../storage/user-state-file.ts'

/** The file is polled, since that also follows a link to it, and an editor that replaces it. */
const POLL_MS = 500

/** The settings, and their file. An edit to the file applies at once. */
export class Preferences extends EventEmitter<{ change: [before: Settings] }> {
  settings: Settings
  readonly #file: UserStateFile<Settings>

  static async open({ dataFolder, saves }: Run, warn: Warn, shutdown: Shutdown): Promise<Preferences> {
    const path = join(dataFolder, SETTINGS_FILE)
    const preferences = new Preferences(await UserStateFile.open(path, SETTINGS_FORMAT, { saves, warn }))
    const reread = async (): Promise<void> => {
      const changed = await preferences.#file.reread()
      if (Object.keys(changed).length > 0 && !shutdown.begun) preferences.#set({ ...preferences.settings, ...changed })
    }
    const onChange = (): void => void reread()
    watchFile(path, { interval: POLL_MS, persistent: false }, onChange)
    shutdown.add('stop-starting', 'stop watching the settings', () => unwatchFile(path, onChange))
    return preferences
  }

  private constructor(file: UserStateFile<Settings>) {
    super()
    this.#file = file
    this.settings = file.initial ?? settingsSchema.parse({})
  }

  save(settings: Settings): Promise<void> {
    this.#set(settings)
    return this.#file.save(settings)
  }

  #set(settings: Settings): void {
    const before = this.settings
    this.settings = settings
    this.emit('change', before)
  }
}
