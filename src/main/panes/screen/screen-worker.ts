// Every pane's screen lives in this thread, so that parsing a flood holds up neither the app nor its window.
import type { Size } from '../../../shared/panes.ts'
import { DARK_THEME, type Theme } from '../../../shared/terminal/themes.ts'
import { serveInThread } from '../../process/worker-thread.ts'
import { HeadlessScreen } from './headless-screen.ts'
import type { SavedScreen } from './saved-screen.ts'

const screens = new Map<string, HeadlessScreen>()
let theme = DARK_THEME

const functions = {
  open(id: string, size: Size, saved: SavedScreen | null): void {
    screens.set(id, new HeadlessScreen(size, saved, () => theme))
  },
  use(id: string, method: keyof HeadlessScreen, args: unknown[]): Promise<unknown> {
    const screen = screens.get(id)
    if (!screen) throw new Error('That pane has been closed.')
    if (method === 'dispose') screens.delete(id)
    return Reflect.apply(screen[method], screen, args) as Promise<unknown>
  },
  setTheme(chosen: Theme): void {
    theme = chosen
  },
}

export type ScreenFunctions = typeof functions

serveInThread(functions)
