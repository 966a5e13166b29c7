import type { ITerminalOptions } from '@xterm/xterm'
import type { Settings } from '../../shared/settings.ts'
import { themesOf } from '../../shared/terminal/user-colours.ts'
import { symbolFamilies } from './symbol-fonts.ts'

const MONOSPACE = "ui-monospace, 'SF Mono', Menlo, 'Cascadia Mono', Consolas, 'DejaVu Sans Mono', monospace"

/** CSS knows these only without quotes. */
const GENERIC = /^(ui-)?(monospace|serif|sans-serif)$/i

export const systemIsDark = matchMedia('(prefers-color-scheme: dark)')

export function isDark({ theme }: Settings): boolean {
  return theme === 'system' ? systemIsDark.matches : theme === 'dark'
}

export function terminalOptions(settings: Settings): ITerminalOptions {
  return {
    theme: themesOf(settings.colors)[isDark(settings) ? 'dark' : 'light'],
    fontFamily: fontStack(settings.fontFamily),
    fontSize: settings.fontSize,
    screenReaderMode: settings.screenReader,
  }
}

/** The user's fonts and then ours, as CSS. Each is quoted, since one name such as 0xProto would void the whole list. */
function fontStack(typed: string): string {
  const names = typed.split(',').flatMap((name) => name.trim().replace(/^(['"])(.*)\1$/, '$2') || [])
  return [...names.map((name) => (GENERIC.test(name) ? name : JSON.stringify(name))), MONOSPACE, symbolFamilies()]
    .filter(Boolean)
    .join(', ')
}
