import type { ITerminalOptions } from '@xterm/xterm'
import type { Settings } from '../../shared/settings.ts'
import { DARK_THEME, LIGHT_THEME } from '../../shared/terminal/themes.ts'
import { fontStack } from './font-stack.ts'

export const systemIsDark = matchMedia('(prefers-color-scheme: dark)')

export function isDark({ theme }: Settings): boolean {
  return theme === 'system' ? systemIsDark.matches : theme === 'dark'
}

export function terminalOptions(settings: Settings): ITerminalOptions {
  return {
    theme: isDark(settings) ? DARK_THEME : LIGHT_THEME,
    fontFamily: fontStack(settings.fontFamily),
    fontSize: settings.fontSize,
    screenReaderMode: settings.screenReader,
  }
}
