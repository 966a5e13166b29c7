import { call, showError } from '../bridge.ts'
import { openDialog } from '../store.ts'

/** Closes or restarts panes, and asks first if that would interrupt any but the `agreed` ones. */
export function endPanes(how: 'close' | 'restart', paneIds: string[], agreed: string[] = []): void {
  call('pane.end', { how, paneIds, agreed })
    .then((atStake) => atStake.length > 0 && openDialog({ kind: 'end-panes', how, paneIds, atStake }))
    .catch(showError)
}
