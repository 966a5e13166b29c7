// What follows from a change of settings, whether it was made in the window or in the file.
import { isDeepStrictEqual } from 'node:util'
import { agentNamed, agentsAmong } from '../../shared/agent-commands.ts'
import { codexCardIn } from '../../shared/codex/panes.ts'
import { keyMapOf } from '../../shared/keys/key-map.ts'
import type { Settings } from '../../shared/settings.ts'
import { themesOf } from '../../shared/terminal/user-colours.ts'
import { noDefaultAgentText, unusedSettingsText } from '../../shared/words/settings.ts'
import type { Agents } from '../agents/agents.ts'
import type { Recovery } from '../codex/recovery/recovery.ts'
import type { ScreenThread } from '../panes/screen/screen-thread.ts'
import { StandingWarning } from '../storage/standing-warning.ts'
import type { Workbench } from '../workspaces/layout/workbench.ts'
import type { Messages } from './messages.ts'
import type { Preferences } from './preferences.ts'

interface Parts {
  preferences: Preferences
  messages: Messages
  agents: Agents
  screens: ScreenThread
  workbench: Workbench
  recovery: Recovery
}

export function followSettings(parts: Parts): void {
  const { preferences, messages, screens } = parts
  const warning = new StandingWarning(messages.warn)
  const apply = (): void => {
    const problems = problemsIn(parts)
    warning.set(problems.length > 0 ? unusedSettingsText(problems) : null)
    const { dark, light } = themesOf(preferences.settings.colors)
    screens.setThemes({ dark, light })
  }
  apply()
  preferences.on('change', (before) => {
    apply()
    startWhatWasStuck(parts, before)
  })
}

function problemsIn({ preferences: { settings }, agents }: Parts): string[] {
  // An agent that is not on the PATH today is no mistake in the settings.
  const { allOffers: offers } = agents
  const { defaultAgent } = settings
  const names = agentsAmong(offers).map(({ id, label, isProfile }) => (isProfile ? label : id))
  return [
    ...agents.problemsOf(settings.profiles),
    ...(defaultAgent && !agentNamed(defaultAgent, offers) ? [noDefaultAgentText(defaultAgent, names)] : []),
    ...keyMapOf(settings.keys, offers, process.platform).problems.values(),
    ...themesOf(settings.colors).problems,
  ]
}

/** Starts the panes that had failed for a profile, or for a Codex, that has now been changed. */
function startWhatWasStuck({ preferences: { settings }, workbench, recovery }: Parts, before: Settings): void {
  const changed = settings.profiles.filter((profile) => !before.profiles.some((old) => isDeepStrictEqual(old, profile)))
  for (const pane of workbench.panes) {
    const isStuck = ['not-started', 'not-resumed', 'options-missing'].includes(pane.view.phase.kind)
    if (isStuck && changed.some(({ id }) => id === pane.program.profileId)) pane.start()
  }
  if (settings.codexPath === before.codexPath) return
  for (const supervisor of recovery.supervisors) if (supervisor.status.failure) void supervisor.want({ retry: true })
  for (const pane of workbench.panes) if (codexCardIn(pane.view.phase)?.kind === 'failed') pane.start()
}
