import type { BrowserWindow } from 'electron'
import { devDependencies } from '../../../package.json'
import type { AppState } from '../../shared/app-state.ts'
import type { Quit } from './quit.ts'
import type { Services } from './services.ts'
import { send } from '../desktop/window.ts'

/** Sends the window the whole state after each burst of changes. Returns the function that sends it now. */
export function feedState(window: BrowserWindow, services: Services, quit: Quit): () => void {
  let due = false
  const publish = (): void => {
    due = false
    send(window, 'state', stateOf(services, quit))
  }
  const { workbench, homes, checks, recovery, tasks, leftovers, messages, preferences } = services
  for (const part of [
    workbench,
    homes,
    checks,
    recovery,
    tasks,
    leftovers,
    messages,
    preferences,
    quit,
  ] as NodeJS.EventEmitter[]) {
    part.on('change', () => {
      if (!due) setImmediate(publish)
      due = true
    })
  }
  return publish
}

export function stateOf(services: Services, quit: Quit): AppState {
  const { workbench, preferences, recovery } = services
  const { platform, versions, env } = process
  return {
    ...workbench.arrangement,
    panes: workbench.panes.map(({ view }) => view),
    homes: services.homes.views,
    removedHomes: services.homes.removed,
    checks: services.checks.views,
    tasks: services.tasks.list(),
    leftovers: services.leftovers.current,
    messages: services.messages.current,
    settings: preferences.settings,
    profiles: preferences.profiles,
    indexing: recovery.supervisors.filter(({ isIndexing }) => isIndexing).map(({ status }) => status),
    quit: quit.state,
    platform: platform === 'darwin' || platform === 'win32' ? platform : 'linux',
    compatRuntime: versions.electron === devDependencies.electron ? null : versions.electron,
    qa: env.TENDER_QA === '1',
  }
}
