import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { AgentEvent } from '../../../shared/agent-status.ts'
import { DIALOG_TITLE } from '../../panes/dialogs.ts'
import type { VisibleScreen } from '../../panes/screen/visible-screen.ts'
import type { Run } from '../../process/run.ts'
import type { AgentServices } from '../agent.ts'
import { type CommandLineAgent, commandLineAgent } from '../command-line/command-line-agent.ts'
import type { SignalInfo } from '../command-line/dialect.ts'
import { OPENCODE_SYNTAX } from './opencode-options.ts'
import { opencodeReader } from './opencode-reader.ts'
import { STATUS_PLUGIN } from './status-plugin.ts'

/** opencode lays the file that this names over the user's own `tui.json`. */
const CONFIG_VARIABLE = 'OPENCODE_TUI_CONFIG'

const CONFIG_NAME = 'tender-opencode.json'
const PLUGIN_NAME = 'tender-opencode.js'

export function opencodeAgent(services: AgentServices): CommandLineAgent {
  const { run } = services
  let config: Promise<string> | null = null
  return commandLineAgent(
    {
      id: 'opencode',
      label: 'opencode',
      icon: 'M5 2h14v20H5zM10 11h4v6h-4z',
      conversationId: /^ses_\w+$/,
      syntax: OPENCODE_SYNTAX,
      resumeFlag: '--session',
      promptFlag: '--prompt',
      async variables(env, host): Promise<Record<string, string>> {
        const isUsersOwn = env[CONFIG_VARIABLE] && !env[CONFIG_VARIABLE].endsWith(CONFIG_NAME)
        if (isUsersOwn || host !== run.hosts.local) return {}
        try {
          return { [CONFIG_VARIABLE]: await (config ??= writePlugin(run)) }
        } catch (error) {
          // A full disk must not keep a shell from starting. The next pane tries again.
          config = null
          if (!run.children.closed) run.log("Could not write opencode's status plugin", error)
          return {}
        }
      },
      showsPrompt,
      placeholder: /^Ask anything/,
      read,
      reader: opencodeReader,
      readableFolder: async (account, { host }) => host.path.join(account, 'tool-output'),
      // It keeps trying, with the provider's refusal as its message.
      waitsAtLimit: ({ state, message }) => state === 'working' && /usage (limit|exceeded)|quota/i.test(message ?? ''),
    },
    services,
  )
}

/** Gives the path of a config that names the plugin. Both are temporary files of this run. */
async function writePlugin({ scratch }: Run): Promise<string> {
  const folder = await scratch.files()
  await writeFile(join(folder, PLUGIN_NAME), STATUS_PLUGIN)
  await writeFile(join(folder, CONFIG_NAME), JSON.stringify({ plugin: [`./${PLUGIN_NAME}`] }))
  return join(folder, CONFIG_NAME)
}

/** The cursor stands in a box with a bar at its left. A menu is drawn over that, and leaves it in sight. */
function showsPrompt({ rows, cursorRow }: VisibleScreen): boolean {
  if (cursorRow === null || rows.some((row) => DIALOG_TITLE.test(row))) return false
  return /^\s*╹/.test(rows.slice(cursorRow).find((row) => !/^\s*┃/.test(row)) ?? '')
}

function read(event: AgentEvent): SignalInfo | null {
  if (event.type === 'title') {
    const topic = /^OC \| (.+)/.exec(event.text)?.[1] ?? null
    return topic !== null ? { isProof: true, topic } : event.text === 'OpenCode' ? { isProof: false, topic } : null
  }
  if (event.type !== 'report') return null
  if (event.app !== 'opencode') return { isProof: false }
  // opencode makes a conversation only for a prompt, so one that it names has been saved.
  return { isProof: true, conversation: event.session || null, isSaved: true }
}
