import { isObject } from '../../storage/format.ts'
import { readConfigFile } from './config-file.ts'
import type { Home } from './home.ts'
import { readSystemLayers } from './system-layers.ts'

const BUILT_IN_PROVIDERS = ['openai', 'ollama', 'lmstudio', 'amazon-bedrock']

/** What the checks need of the configuration that a plain `codex` has, outside any project. */
export interface AccountSettings {
  /** Null if the configuration cannot be read. */
  provider: string | null
  providers: string[]
  signInIsFile: boolean
}

export async function readAccountSettings({ host, env, path }: Home): Promise<AccountSettings> {
  const [{ defaults, enforced }, user] = await Promise.all([
    readSystemLayers(host, env, path),
    readConfigFile(host, host.path.join(path, 'config.toml')),
  ])
  const layers = [defaults, user, ...enforced]
  const valuesOf = (key: string): unknown[] => layers.flatMap(({ settings }) => settings[key] ?? [])
  const configured = valuesOf('model_providers').flatMap((table) => (isObject(table) ? Object.keys(table) : []))
  return {
    provider: layers.some(({ problem }) => problem) ? null : String(valuesOf('model_provider').at(-1) ?? 'openai'),
    providers: [...BUILT_IN_PROVIDERS, ...configured],
    signInIsFile: (valuesOf('cli_auth_credentials_store').at(-1) ?? 'file') === 'file',
  }
}
