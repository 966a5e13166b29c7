import { closeDialog, usePage } from '../store.ts'

/** Closes the Overview, which would hide a pane or a notice. Any other dialog stays, with what was typed into it. */
export function uncoverPanes(): void {
  if (usePage.getState().dialog?.kind === 'overview') closeDialog()
}
