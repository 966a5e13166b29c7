import type { ITerminalOptions, ITheme } from '@xterm/xterm'
import type { Settings } from '../../shared/settings.ts'

const MONOSPACE = "ui-monospace, 'SF Mono', Menlo, 'Cascadia Mono', Consolas, 'DejaVu Sans Mono', monospace"

const DARK: ITheme = {
  background: '#17181d',
  foreground: '#dcdfe6',
  cursor: '#dcdfe6',
  cursorAccent: '#17181d',
  selectionBackground: '#36426e',
  black: '#2b2e38',
  red: '#f77f7f',
  green: '#6fcf97',
  yellow: '#e8c170',
  blue: '#7f9fff',
  magenta: '#cf9bf5',
  cyan: '#66ccd6',
  white: '#c8ccd6',
  brightBlack: '#7d8394',
  brightRed: '#ff9f9f',
  brightGreen: '#93e6b3',
  brightYellow: '#f7d993',
  brightBlue: '#a5bbff',
  brightMagenta: '#e0baff',
  brightCyan: '#93e3ea',
  brightWhite: '#f5f6fa',
}

const LIGHT: ITheme = {
  background: '#ffffff',
  foreground: '#23262e',
  cursor: '#23262e',
  cursorAccent: '#ffffff',
  selectionBackground: '#ccd7ff',
  black: '#23262e',
  red: '#bb2d2d',
  green: '#17723f',
  yellow: '#8a5a00',
  blue: '#2f4fcf',
  magenta: '#8a3fc4',
  cyan: '#0d717d',
  white: '#6e7482',
  brightBlack: '#5f6573',
  brightRed: '#d13b3b',
  brightGreen: '#1b8349',
  brightYellow: '#9c6800',
  brightBlue: '#4565e3',
  brightMagenta: '#9b4fd6',
  brightCyan: '#10808e',
  brightWhite: '#8d93a1',
}

export const systemIsDark = matchMedia('(prefers-color-scheme: dark)')

export function isDark({ theme }: Settings): boolean {
  return theme === 'system' ? systemIsDark.matches : theme === 'dark'
}

export function terminalOptions(settings: Settings): ITerminalOptions {
  return {
    theme: isDark(settings) ? DARK : LIGHT,
    fontFamily: settings.fontFamily ? `${settings.fontFamily}, ${MONOSPACE}` : MONOSPACE,
    fontSize: settings.fontSize,
    screenReaderMode: settings.screenReader,
  }
}
