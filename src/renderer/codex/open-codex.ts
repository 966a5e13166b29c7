import { type CodexAction, codexAction, type CodexOptions, codexSpec } from '../../shared/codex/panes.ts'
import { act, showError } from '../bridge.ts'
import { openPane } from '../panes/open-pane.ts'

export function actOnCodex(paneId: string, action: CodexAction): void {
  act('pane.act', { paneId, action: codexAction(action) })
}

export function openCodex(homeId: string, start: CodexOptions['start']): void {
  openPane(codexSpec({ homeId, start })).catch(showError)
}

/** Opens a Codex pane that starts on a stand-by rather than wait for the index. */
export function openCodexNow(homeId: string, start: 'new' | 'pick' = 'new'): void {
  openPane(codexSpec({ homeId, start }))
    .then((paneId) => actOnCodex(paneId, { type: 'start-now' }))
    .catch(showError)
}
