import { expandHome } from '../../../shared/paths.ts'
import type { Environment, Host } from '../../hosts/host.ts'
import { isObject } from '../../storage/format.ts'
import { type ConfigLayer, readConfigFile } from './config-file.ts'
import { readProjectLayers } from './project-layers.ts'
import { readSystemLayers } from './system-layers.ts'

const BUILT_IN_PROVIDERS = ['openai', 'ollama', 'lmstudio', 'amazon-bedrock']

/** What one start of Codex adds to the settings of its home. */
export interface StartChoices {
  /** The value of a `-c sqlite_home=…` that the user passes to Codex. */
  sqliteOverride?: string
  /** The same for `-c log_dir=…`. */
  logOverride?: string
  /** Where Codex will run. A trusted project's own config can move the index. */
  cwd?: string
  /** The value of a `-p` that the user passes to Codex. */
  profile?: string
}

/** What the configuration says of where a home's databases are. */
export interface DatabaseSettings {
  /** Whether the index's folder comes from one of the `StartChoices`, so that Codex finds it only when told with `-c`. */
  overridden: boolean
  /** The setting `log_dir`, where some builds keep their log database. */
  logFolder: string | null
  /** The same as `overridden`, for `logFolder`. */
  logOverridden: boolean
  /** The file of an administrator's that sets `sqlite_home`, which no argument can then override. */
  pinnedBy: string | null
}

/** `folder` is null when no layer sets `sqlite_home`. */
type IndexSetting = DatabaseSettings & { folder: string | null; problem: string | null }

/** Finds the `sqlite_home` and the `log_dir` that win among all the layers of Codex's configuration. */
export async function readIndexSetting(
  host: Host,
  env: Environment,
  home: string,
  { sqliteOverride, logOverride, cwd, profile }: StartChoices,
): Promise<IndexSetting> {
  const inHome = (name: string): Promise<ConfigLayer> => readConfigFile(host, host.path.join(home, name))
  const [userHome, { defaults, enforced }, user, ...ofProfile] = await Promise.all([
    host.userHome(),
    readSystemLayers(host, env, home),
    inHome('config.toml'),
    ...(profile === undefined ? [] : [inHome(`${profile}.config.toml`)]),
  ])
  const ofProject = cwd === undefined ? [] : await readProjectLayers(host, cwd, home, [defaults, user, ...ofProfile])
  const ofArgument = { sqliteHome: sqliteOverride ?? null, settings: { log_dir: logOverride }, base: cwd ?? home }

  const pin = strongest(enforced)
  const choice = strongest([...ofProfile, ...ofProject, ofArgument])
  // With a broken config Codex's app-server goes on with its defaults, and so does this.
  const standing = (defaults.problem ?? user.problem) ? [] : [defaults, user]
  const ofIndex = pin ?? choice ?? strongest(standing)
  const ofLog = [...standing, ...ofProfile, ...ofProject, ofArgument, ...enforced].findLast(
    ({ settings }) => settings.log_dir !== undefined,
  )
  const resolve = (folder: unknown, base = home): string | null =>
    typeof folder === 'string' ? host.path.resolve(base, expandHome(folder, userHome)) : null
  return {
    folder: resolve(ofIndex?.sqliteHome, ofIndex?.base),
    logFolder: resolve(ofLog?.settings.log_dir, ofLog?.base),
    logOverridden: [...ofProfile, ...ofProject, ofArgument].some((layer) => layer === ofLog),
    overridden: !pin && choice !== undefined,
    pinnedBy: pin?.file ?? null,
    problem: [user, defaults, ...ofProfile, ...ofProject, ...enforced].find(({ problem }) => problem)?.problem ?? null,
  }
}

function strongest<Layer extends Pick<ConfigLayer, 'sqliteHome'>>(layers: Layer[]): Layer | undefined {
  return layers.findLast(({ sqliteHome }) => sqliteHome !== null)
}

/** What the checks need of the configuration that a plain `codex` has, outside any project. */
export interface AccountSettings {
  /** Null if the configuration cannot be read. */
  provider: string | null
  providers: string[]
  signInIsFile: boolean
}

export async function readAccountSettings(host: Host, env: Environment, home: string): Promise<AccountSettings> {
  const [{ defaults, enforced }, user] = await Promise.all([
    readSystemLayers(host, env, home),
    readConfigFile(host, host.path.join(home, 'config.toml')),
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
