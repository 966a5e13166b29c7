import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { terminalCalls } from '../../../shared/calls/terminal-calls.ts'
import { quoteDroppedPaths } from '../../panes/dropped-paths.ts'
import { findMentionedFiles } from '../../panes/mentioned-files.ts'
import { randomId } from '../../process/identity.ts'
import { openInEditor } from '../../workspaces/editor.ts'
import { CallError, type Handlers } from '../calls.ts'
import type { Services } from '../services.ts'

export function terminalHandlers(services: Services): Handlers<keyof typeof terminalCalls> {
  const { workbench, run, preferences, loginEnvironment } = services
  return {
    'pane.find-files'({ paneId, paths }) {
      const pane = workbench.pane(paneId)
      return pane ? findMentionedFiles(pane, paths) : []
    },
    async 'pane.open-file'({ paneId, path, line, column }) {
      const pane = workbench.pane(paneId)
      if (!pane) return
      const [file] = await findMentionedFiles(pane, [path])
      if (!file) throw new CallError('not-found', `${path} is no longer there, or its disk does not answer.`)
      const [{ local }, { host, workspace }] = [run.hosts, pane]
      const location = { path: host.outsidePath(file), line, column }
      await openInEditor(
        local,
        await loginEnvironment(local),
        preferences.settings.editor,
        host.outsidePath(workspace.path),
        location,
      )
    },
    async 'pane.save-picture'({ type, bytes }) {
      const path = join(await run.scratch.files(), `picture-${randomId()}.${type}`)
      await writeFile(path, bytes, { mode: 0o600, flag: 'wx' })
      return path
    },
    'pane.quote-paths'({ paneId, paths }) {
      const pane = workbench.pane(paneId)
      // Not one in a shell, which may have ended by the time that the paste arrives.
      const isForAgent = pane?.program.agentId !== undefined
      return quoteDroppedPaths(paths, run.hosts, pane?.host ?? run.hosts.local, preferences.settings.shell, isForAgent)
    },
  }
}
