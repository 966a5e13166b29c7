import { readFile } from 'node:fs/promises'
import { parse } from 'smol-toml'
import * as z from 'zod'
import type { Home } from '../home.ts'

const BUILT_IN_PROVIDERS = ['openai', 'ollama', 'lmstudio', 'amazon-bedrock']

const configSchema = z.object({
  model_provider: z.string().optional(),
  model_providers: z.record(z.string(), z.unknown()).optional(),
  cli_auth_credentials_store: z.string().optional(),
})

/** What the checks need of Codex's configuration. */
export interface Settings {
  /** Null if the configuration cannot be read. */
  provider: string | null
  providers: string[]
  signInIsFile: boolean
}

export async function readSettings({ host, path, configProblem }: Home): Promise<Settings> {
  const text = configProblem
    ? ''
    : await readFile(host.outsidePath(host.path.join(path, 'config.toml'))).then(
        (bytes) => new TextDecoder().decode(bytes),
        () => '',
      )
  const config = configSchema.safeParse(parse(text, { integersAsBigInt: 'asNeeded' })).data
  return {
    provider: config && !configProblem ? (config.model_provider ?? 'openai') : null,
    providers: [...BUILT_IN_PROVIDERS, ...Object.keys(config?.model_providers ?? {})],
    signInIsFile: (config?.cli_auth_credentials_store ?? 'file') === 'file',
  }
}
