import { type BrowserWindow, nativeTheme } from 'electron'
import type { Services } from '../app/services.ts'
import { backgroundColor } from './window.ts'

/** Keeps the window's frame, and the colours that programs are told of, in step with the theme. */
export function followTheme(window: BrowserWindow, { preferences, screens }: Services): void {
  const apply = (): void => {
    if (nativeTheme.themeSource !== preferences.settings.theme) nativeTheme.themeSource = preferences.settings.theme
    if (!window.isDestroyed()) window.setBackgroundColor(backgroundColor())
    screens.setDark(nativeTheme.shouldUseDarkColors)
  }
  preferences.on('change', apply)
  nativeTheme.on('updated', apply)
  apply()
}
