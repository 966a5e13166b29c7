import { type CodexOptions, codexSpec } from '../../shared/codex/panes.ts'
import { call, showError } from '../bridge.ts'
import { openPane } from '../panes/open-pane.ts'

export function openCodex(homeId: string, start: CodexOptions['start']): void {
  openPane(codexSpec({ homeId, start })).catch(showError)
}

/** Opens a Codex pane that starts on a stand-by rather than wait for the index. */
export function openCodexNow(homeId: string, start: 'new' | 'pick' = 'new'): void {
  openPane(codexSpec({ homeId, start }))
    .then((paneId) => call('pane.act', { paneId, action: { type: 'start-now' } }))
    .catch(showError)
}
