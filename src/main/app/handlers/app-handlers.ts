import { homedir, release } from 'node:os'
import { app, type BrowserWindow, clipboard, dialog, shell } from 'electron'
import type { appCalls } from '../../../shared/calls/app-calls.ts'
import type { Handlers } from '../../../shared/calls/contract.ts'
import { forgetLeftovers, stopLeftovers } from '../../process/leftovers.ts'
import { diagnostics } from '../diagnostics.ts'
import { logFileIn } from '../../desktop/log.ts'
import { showPaneMenu } from '../../desktop/menu.ts'
import type { Quit } from '../quit.ts'
import type { Services } from '../services.ts'
import { stateOf } from '../state-feed.ts'
import { openLink } from '../../desktop/window.ts'

export async function choose(window: BrowserWindow, what: 'openDirectory' | 'openFile'): Promise<string | null> {
  // An alias of codex is kept as it is, so that the choice survives an upgrade.
  const { filePaths } = await dialog.showOpenDialog(window, {
    properties: [what, 'showHiddenFiles', 'noResolveAliases', 'createDirectory'],
  })
  return filePaths[0] ?? null
}

export function appHandlers(
  window: BrowserWindow,
  services: Services,
  quit: Quit,
  publish: () => void,
): Handlers<keyof typeof appCalls> {
  const { run, preferences, leftovers, recovery, workbench } = services

  const saveSettings: Handlers['app.save-settings'] = async (settings) => {
    const anotherCodex = settings.codexPath !== preferences.settings.codexPath
    await preferences.save(settings)
    if (!anotherCodex) return
    for (const supervisor of recovery.supervisors) if (supervisor.status.failure) void supervisor.want({ retry: true })
    for (const pane of workbench.panes) if (pane.view.phase.kind === 'failed') pane.start()
  }

  return {
    'app.ready': publish,
    'app.open-link': ({ url }) => openLink(url),
    'app.reveal': ({ path }) => shell.showItemInFolder(path),
    'app.choose-folder': () => choose(window, 'openDirectory'),
    async 'app.pick-codex'() {
      const codexPath = await choose(window, 'openFile')
      if (codexPath) await saveSettings({ ...preferences.settings, codexPath })
    },
    'app.edit': ({ action }) => window.webContents[action](),
    'app.context-menu': () => showPaneMenu(window),
    'app.copy': ({ text }) => clipboard.writeText(text),
    async 'app.copy-diagnostics'() {
      const { electron, node } = process.versions
      const versions = {
        tender: app.getVersion(),
        electron,
        node,
        system: `${process.platform} ${release()} ${process.arch}`,
      }
      await clipboard.writeText(diagnostics(stateOf(services, quit), versions, homedir()))
    },
    'app.show-log': () => shell.showItemInFolder(logFileIn(run.dataFolder)),
    'app.dismiss-message': ({ messageId }) => services.messages.dismiss(messageId),
    'app.save-settings': saveSettings,
    async 'leftover.stop'({ childId, pid }) {
      const outcome = await stopLeftovers(run.children, childId, pid)
      await leftovers.look()
      if (outcome.kind === 'outlasted') throw new Error(outcome.cause)
    },
    async 'leftover.forget'({ childId }) {
      await forgetLeftovers(run.children, childId)
      await leftovers.look()
    },
    'quit.request': () => quit.request(),
    'quit.shown': () => quit.shown(),
    'quit.answer': (answer) => quit.answer(answer),
  }
}
