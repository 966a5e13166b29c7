import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { type Conversation, writeConversations } from './conversations.ts'
import { type Env, hermeticEnv } from './hermetic-env.ts'
import { legalName } from './systems.ts'
import { tempFolder } from './temp-folder.ts'

export interface CodexHome {
  /** CODEX_HOME. */
  path: string
  /** Where Codex will put the index. It does not exist yet. */
  database: string
  /** An empty working folder that the config trusts. */
  project: string
  conversations: Conversation[]
  /** A hermetic environment with CODEX_HOME set. */
  env: Env
}

export interface HomeOptions {
  conversations?: number
  bytesEach?: number
  /** The loopback model that answers prompts. Without one, a prompt fails on a closed port. */
  model?: { url: string }
  /** The home folder's own name, to try spaces or other scripts. */
  name?: string
  /** More lines for config.toml, such as `features.memories = true`. */
  config?: string
}

/** A throwaway Codex home that needs no account and has no index yet. It goes at clean-up. */
export function codexHome(options: HomeOptions = {}): CodexHome {
  const { conversations: count = 0, bytesEach, model, name = 'codex', config = '' } = options
  const root = tempFolder()
  const path = join(root, legalName(name))
  const project = join(root, 'project')
  mkdirSync(path)
  mkdirSync(project)
  writeFileSync(join(path, 'config.toml'), offlineConfig(model?.url ?? 'http://127.0.0.1:9/v1', project) + config)
  return {
    path,
    database: join(path, 'state_5.sqlite'),
    project,
    conversations: writeConversations(path, { count, bytesEach, cwd: project }),
    env: hermeticEnv({ CODEX_HOME: path }),
  }
}

/** Dotted keys only, so that any other line may follow. */
export function offlineConfig(modelUrl: string, trustedFolder: string): string {
  return `check_for_update_on_startup = false
model = "stub"
model_provider = "stub"
model_providers.stub = { name = "stub", base_url = "${modelUrl}", wire_api = "responses" }
analytics.enabled = false
features.plugins = false
features.apps = false
projects.${JSON.stringify(trustedFolder)}.trust_level = "trusted"
`
}
