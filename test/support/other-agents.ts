import { mkdirSync, writeFileSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { type AgentModel, agentModel } from './agent-model.ts'
import { type Env, hermeticEnv } from './hermetic-env.ts'
import { tempFolder } from './temp-folder.ts'

export const OTHER_AGENTS = ['claude', 'gemini', 'opencode'] as const

/** Where `npm test` installs them. */
export const AGENT_PROGRAMS = fileURLToPath(new URL('../programs/node_modules/.bin', import.meta.url))

export interface AgentUser {
  env: Env
  project: string
  model: AgentModel
  /** The files that hold the user's own settings for the agents. */
  settingsFiles: string[]
}

/**
 * A user who has real Claude Code, Gemini CLI and opencode set up for a loopback model. Each trusts the project and asks
 * before a command, unless `defaults` leaves trust and permissions as the agents ship them.
 */
export async function agentUser({ defaults = false } = {}): Promise<AgentUser> {
  const model = await agentModel()
  const project = tempFolder('p')
  const env = hermeticEnv({
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_AUTH_TOKEN: 'stub',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    GOOGLE_GEMINI_BASE_URL: model.url,
    GEMINI_API_KEY: 'stub',
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    // Gemini CLI and opencode leave files there.
    TMPDIR: tempFolder('t'),
  })
  env.PATH = [env.PATH, AGENT_PROGRAMS].join(delimiter)
  const write = (name: string, content: object | string): string => {
    const path = join(env.HOME ?? '', name)
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content))
    return path
  }
  // Debian's /etc/profile sets the PATH anew.
  write('.bash_profile', `PATH='${env.PATH}'\n. ~/.bashrc\n`)
  write('.bashrc', '')
  // Claude Code keeps its own notes in this file too, so it is not among the settings.
  write('.claude.json', {
    hasCompletedOnboarding: true,
    projects: defaults ? {} : { [project]: { hasTrustDialogAccepted: true } },
  })
  const settingsFiles = [
    write('.claude/settings.json', defaults ? {} : { permissions: { ask: ['Bash'] } }),
    write('.gemini/settings.json', {
      security: { auth: { selectedType: 'gemini-api-key' }, ...(!defaults && { folderTrust: { enabled: false } }) },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      model: { name: 'gemini-2.5-pro' },
    }),
    write('.config/opencode/opencode.json', {
      $schema: 'https://opencode.ai/config.json',
      model: 'anthropic/claude-sonnet-4-5',
      provider: { anthropic: { options: { baseURL: `${model.url}/v1`, apiKey: 'stub' } } },
      ...(!defaults && { permission: { bash: 'ask' } }),
    }),
  ]
  return { env, project, model, settingsFiles }
}
