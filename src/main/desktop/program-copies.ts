import { app, BrowserWindow, clipboard } from 'electron'
import { activeTab, activeWorkspace } from '../../shared/arrangement.ts'
import type { Screen } from '../panes/screen/screen.ts'
import type { Workbench } from '../workspaces/layout/workbench.ts'

/** Lets the program in the focused pane set the clipboard, unless the user is in another app or in the Overview. */
export function allowCopiesFromFocusedPane(workbench: Workbench): void {
  // Not `isFocused`, which is never true on a display with no window manager.
  let isInOtherApp = false
  app.on('browser-window-blur', () => (isInOtherApp = true)).on('browser-window-focus', () => (isInOtherApp = false))
  const copy = (text: string): void => {
    if (!isInOtherApp && !workbench.isCovered && BrowserWindow.getAllWindows().some((window) => window.isVisible()))
      void clipboard.writeText(text)
  }

  let focused: Screen | undefined
  const followFocus = (): void => {
    focused?.off('copy', copy)
    focused = workbench.pane(activeTab(activeWorkspace(workbench.arrangement))?.activePaneId ?? '')?.screen
    focused?.on('copy', copy)
  }
  workbench.on('change', followFocus)
  followFocus()
}
