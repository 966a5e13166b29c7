import type { BrowserWindow } from 'electron'
import { focusPane, toggleZoom } from '../../../shared/arrangement.ts'
import type { Handlers } from '../../../shared/calls/contract.ts'
import type { paneCalls } from '../../../shared/calls/pane-calls.ts'
import { quoteDroppedPaths } from '../../panes/dropped-paths.ts'
import type { Pane } from '../../panes/pane.ts'
import type { Services } from '../services.ts'
import { send } from '../../desktop/window.ts'

export function paneHandlers(
  window: BrowserWindow,
  { workbench, run, preferences }: Services,
): Handlers<keyof typeof paneCalls> {
  /** A call for a pane that has just been closed does nothing. */
  const onPane =
    <Input extends { paneId: string }>(act: (pane: Pane, input: Input) => void | Promise<void>) =>
    (input: Input): void | Promise<void> => {
      const pane = workbench.pane(input.paneId)
      return pane && act(pane, input)
    }

  return {
    async 'pane.open'({ spec, split, now }) {
      const pane = await workbench.openPane(spec, split)
      if (now) pane.codex?.startNow()
    },
    'pane.close': onPane((pane) => workbench.closePane(pane)),
    'pane.restart': onPane((pane) => pane.start()),
    'pane.focus': ({ paneId }) => workbench.arrange((before) => focusPane(before, paneId)),
    'pane.zoom': ({ paneId }) => workbench.arrange((before) => toggleZoom(before, paneId)),
    'pane.rename': onPane((pane, { name }) => pane.rename(name)),
    'pane.attach': onPane((pane, { paneId }) =>
      pane.output.attach({
        replay: (text, offset) => send(window, 'pane.replay', { paneId, text, offset, size: pane.saved.size }),
        output: (text, offset) => send(window, 'pane.output', { paneId, text, offset }),
      }),
    ),
    'pane.acknowledge': onPane((pane, { offset, credit }) => pane.output.acknowledge(offset, credit)),
    'pane.clear': onPane((pane) => workbench.clearScrollback(pane)),
    'pane.input': onPane((pane, { text, kind }) =>
      pane.write(kind === 'binary' ? Buffer.from(text, 'latin1') : text, kind === 'typed'),
    ),
    'pane.resize': onPane((pane, { size }) => pane.resize(size)),
    'pane.signal': onPane((pane, { signal }) => pane.signal(signal)),
    'pane.hint': onPane((pane, { hint }) => pane.diagnosis.consider(hint)),
    'pane.dismiss-diagnosis': onPane((pane) => pane.diagnosis.dismiss()),
    'pane.start-now': onPane((pane) => pane.codex?.startNow()),
    'pane.quote-paths': ({ paneId, paths }) =>
      quoteDroppedPaths(paths, run.hosts, workbench.pane(paneId)?.host ?? run.hosts.local, preferences.settings.shell),
  }
}
