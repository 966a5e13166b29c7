import { constants, getPriority, setPriority } from 'node:os'

/**
 * Gives up the raised priority that Chromium takes for the main thread on Linux, where the user is allowed one.
 * Every child would inherit it, and a build in a pane would then outrank the window and the rest of the desktop.
 */
export function dropRaisedPriority(): void {
  if (process.platform === 'linux') setPriority(Math.max(getPriority(), constants.priority.PRIORITY_NORMAL))
}
