import { SIDEBAR_WIDTHS } from '../../shared/limits.ts'
import type { Settings } from '../../shared/settings.ts'
import { act } from '../bridge.ts'
import { useApp } from '../store.ts'

/** What the sidebar gains or loses at one press, in pixels. */
const STEP = 24

/** Shows the change at once, so that a drag does not flicker, and a second press counts from the first. */
export function setSidebar(change: Partial<Pick<Settings, 'sidebarWidth' | 'sidebarFolded'>>): void {
  const settings = { ...useApp.getState().settings, ...change }
  useApp.setState({ settings })
  act('app.save-settings', settings)
}

/** The width of the unfolded sidebar in this window, as `sidebar.css` works it out. */
export function sidebarWidth(): number {
  return withinLimits(useApp.getState().settings.sidebarWidth ?? Math.min(248, Math.max(176, innerWidth / 5)))
}

export function stepSidebar(steps: number): void {
  setSidebar({ sidebarWidth: withinLimits(sidebarWidth() + steps * STEP), sidebarFolded: false })
}

export function withinLimits(width: number): number {
  return Math.round(Math.max(SIDEBAR_WIDTHS.min, Math.min(width, SIDEBAR_WIDTHS.max, innerWidth / 2)))
}
