import { EventEmitter } from 'node:events'
import { join } from 'node:path'
import { nativeTheme } from 'electron'
import { type Profile, type Settings, SETTINGS_FILE, SETTINGS_FORMAT, settingsSchema } from '../../shared/settings.ts'
import type { Environment, Host } from '../hosts/host.ts'
import type { Run } from '../process/run.ts'
import { KeptFile } from '../storage/kept-file.ts'

/** Offered when their command is on the PATH. */
const KNOWN_AGENTS: Profile[] = [
  { id: 'claude', name: 'Claude Code', command: ['claude'] },
  { id: 'gemini', name: 'Gemini CLI', command: ['gemini'] },
]

/** The settings, and the pane profiles that follow from them. */
export class Preferences extends EventEmitter<{ change: [] }> {
  settings: Settings
  readonly #file: KeptFile<Settings>
  #found: Profile[] = []

  static async open({ dataFolder, saves }: Run, warn: (text: string) => void): Promise<Preferences> {
    return new Preferences(await KeptFile.open(join(dataFolder, SETTINGS_FILE), SETTINGS_FORMAT, { saves, warn }))
  }

  private constructor(file: KeptFile<Settings>) {
    super()
    this.#file = file
    this.settings = file.initial ?? settingsSchema.parse({})
    nativeTheme.themeSource = this.settings.theme
  }

  get profiles(): Profile[] {
    return [...this.#found, ...this.settings.profiles]
  }

  save(settings: Settings): Promise<void> {
    this.settings = settings
    nativeTheme.themeSource = settings.theme
    this.emit('change')
    return this.#file.save(settings)
  }

  async findAgents(host: Host, env: Environment): Promise<void> {
    const paths = await Promise.all(KNOWN_AGENTS.map(({ command: [name = ''] }) => host.which(name, env)))
    this.#found = KNOWN_AGENTS.filter((_, at) => paths[at])
    this.emit('change')
  }
}
