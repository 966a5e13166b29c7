import type { Agents } from '../agents/agents.ts'
import type { Homes } from '../codex/accounts/homes.ts'
import { findAccounts } from '../conversations/accounts.ts'
import { History } from '../history/history.ts'
import type { LoginEnvironments } from '../process/environments.ts'
import type { Run } from '../process/run.ts'
import type { Workbench } from '../workspaces/layout/workbench.ts'
import type { Installation } from './installation.ts'
import type { Messages } from './messages.ts'
import type { Preferences } from './preferences.ts'

interface Parts {
  run: Run
  agents: Agents
  messages: Messages
  preferences: Preferences
  loginEnvironment: LoginEnvironments
  homes: Homes
  workbench: Workbench
}

/** Makes the history, and has it follow the panes and its setting. */
export function appHistory(parts: Parts, installation: Installation): History {
  const { run, agents, messages, preferences, loginEnvironment, homes, workbench } = parts
  const { dataFolder, hosts, log } = run
  const history = new History({
    dataFolder,
    hosts,
    installation,
    log,
    warn: messages.warn,
    isOn: () => preferences.settings.historyIndex,
    async accounts() {
      const inUse = new Set([hosts.local.id, ...workbench.arrangement.workspaces.map(({ hostId }) => hostId)])
      const searches = await Promise.allSettled(
        [...inUse].map(async (id) => ({ host: hosts.get(id), env: await loginEnvironment(hosts.get(id)), dataFolder })),
      )
      const reached = searches.flatMap((search) => (search.status === 'fulfilled' ? search.value : []))
      return {
        found: await findAccounts(agents.readers, reached, hosts),
        removed: homes.removed.map(({ path }) => path),
      }
    },
  })
  workbench.on('change', () => history.follow(workbench.panes.map(({ view }) => view)))
  let wasOn = preferences.settings.historyIndex
  preferences.on('change', () => {
    if (preferences.settings.historyIndex !== wasOn) void history.refresh()
    wasOn = preferences.settings.historyIndex
  })
  return history
}
