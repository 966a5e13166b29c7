import { userInfo } from 'node:os'
import type { Environment, Host } from '../../hosts/host.ts'
import { type ConfigLayer, readConfigFile, readLayer } from './config-file.ts'
import { sizeOf } from './host-files.ts'

/** What an administrator has set for every user of a system. */
export interface SystemLayers {
  /** Below the user's own config. */
  defaults: ConfigLayer
  /** Above every argument. The last is the strongest. */
  enforced: ConfigLayer[]
}

const MANAGED_PREFERENCES = '/Library/Managed Preferences'

export async function readSystemLayers(host: Host, env: Environment, home: string): Promise<SystemLayers> {
  const { join } = host.path
  const isWindows = host.path.sep === '\\'
  const programData = Object.entries(env).find(([name]) => name.toLowerCase() === 'programdata')?.[1]
  const folder = isWindows ? join(programData ?? 'C:\\ProgramData', 'OpenAI', 'Codex') : '/etc/codex'
  const profiles = host.id === 'local' && process.platform === 'darwin' ? await deviceProfiles(host) : []
  const [defaults, ...enforced] = await Promise.all([
    readConfigFile(host, join(folder, 'config.toml')),
    readConfigFile(host, join(isWindows ? home : folder, 'managed_config.toml')),
    ...profiles.map((file) => readPreference(host, file, 'config_toml_base64', home)),
    readConfigFile(host, join(folder, 'requirements.toml')),
    ...profiles.map((file) => readPreference(host, file, 'requirements_toml_base64', home)),
  ])
  return { defaults, enforced }
}

/** The files in which macOS keeps what device management has set for Codex: for the Mac, then for this user. */
async function deviceProfiles(host: Host): Promise<string[]> {
  const fileFor = (user: string): string => host.path.join(MANAGED_PREFERENCES, user, 'com.openai.codex.plist')
  const files = [fileFor(''), fileFor(userInfo().username)]
  const sizes = await Promise.all(files.map((file) => sizeOf({ host }, file)))
  return files.filter((_, at) => sizes[at] !== null)
}

/** Each key holds a whole TOML file. plutil fails for a key that is not there. */
function readPreference(host: Host, file: string, key: string, home: string): Promise<ConfigLayer> {
  return readLayer(file, home, async () => {
    const encoded = await host.exec('/usr/bin/plutil', ['-extract', key, 'raw', '-o', '-', file]).catch(() => '')
    return Buffer.from(encoded, 'base64')
  })
}
