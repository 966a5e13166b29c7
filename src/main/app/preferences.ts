import { EventEmitter } from 'node:events'
import { join } from 'node:path'
import { SETTINGS_FILE, SETTINGS_FORMAT, settingsSchema } from '../../shared/schemas/settings.ts'
import type { Settings } from '../../shared/settings.ts'
import type { Run } from '../process/run.ts'
import { UserStateFile } from '../storage/user-state-file.ts'

/** The settings, and their file. */
export class Preferences extends EventEmitter<{ change: [] }> {
  settings: Settings
  readonly #file: UserStateFile<Settings>

  static async open({ dataFolder, saves }: Run, warn: (text: string) => void): Promise<Preferences> {
    return new Preferences(await UserStateFile.open(join(dataFolder, SETTINGS_FILE), SETTINGS_FORMAT, { saves, warn }))
  }

  private constructor(file: UserStateFile<Settings>) {
    super()
    this.#file = file
    this.settings = file.initial ?? settingsSchema.parse({})
  }

  save(settings: Settings): Promise<void> {
    this.settings = settings
    this.emit('change')
    return this.#file.save(settings)
  }
}
