import type { Settings } from '../settings.ts'
import { COLOUR_WORDS as WORDS } from '../words/settings.ts'
import { DARK_THEME, LIGHT_THEME, type Theme } from './themes.ts'

export type ThemeName = 'dark' | 'light'

export const COLOUR_NAMES = Object.keys(DARK_THEME) as (keyof Theme)[]

/** Also by the names in Windows Terminal's schemes, so that one can be pasted. */
const BY_SPELLING = new Map<string, keyof Theme>([
  ...COLOUR_NAMES.map((name) => [name.toLowerCase(), name] as const),
  ['purple', 'magenta'],
  ['brightpurple', 'brightMagenta'],
  ['cursorcolor', 'cursor'],
])

export function colourNamed(name: string): keyof Theme | undefined {
  return BY_SPELLING.get(name.toLowerCase().replace(/[\s_-]/g, ''))
}

/** The terminal's colours in each theme, as `#rrggbb`. One of the user's that is wrong is left out, and `problems` says why. */
export function themesOf(colors: Settings['colors']): Record<ThemeName, Theme> & { problems: string[] } {
  const chosen: Record<ThemeName, Partial<Theme>> = { dark: {}, light: {} }
  const problems: string[] = []
  for (const [typedTheme, colours] of Object.entries(colors)) {
    const theme = typedTheme.trim().toLowerCase()
    if (theme !== 'dark' && theme !== 'light') {
      problems.push(WORDS.noTheme(typedTheme))
      continue
    }
    for (const [typedName, typed] of Object.entries(colours)) {
      const [name, colour] = [colourNamed(typedName), parseColour(typed)]
      if (name && colour) chosen[theme][name] = colour
      else if (name) problems.push(WORDS.misspelt(typed, name, theme))
      // A pasted scheme has a name.
      else if (typedName !== 'name') problems.push(WORDS.noColour(typedName, theme, COLOUR_NAMES))
    }
  }
  return { dark: withChosen(DARK_THEME, chosen.dark), light: withChosen(LIGHT_THEME, chosen.light), problems }
}

/** What was not chosen comes from the theme that suits the background. The cursor is then the text in reverse. */
function withChosen(usual: Theme, chosen: Partial<Theme>): Theme {
  const theme = isDark(chosen.background ?? usual.background) ? DARK_THEME : LIGHT_THEME
  const { foreground, background } = { ...theme, ...chosen }
  return { ...theme, cursor: foreground, cursorAccent: background, ...chosen }
}

/** By the luma of `#rrggbb`. */
function isDark(colour: string): boolean {
  const part = (at: number): number => Number.parseInt(colour.slice(at, at + 2), 16)
  return 0.299 * part(1) + 0.587 * part(3) + 0.114 * part(5) < 128
}

function parseColour(typed: string): string | null {
  const text = typed.trim().toLowerCase()
  const hex = /^(?:#|0x)?([\da-f]{6})(?:ff)?$|^#([\da-f]{3})$/.exec(text)
  if (hex) return `#${hex[1] ?? hex[2]?.replace(/./g, '$&$&')}`
  const parts = /^rgb\(\s*(\d+)[\s,]+(\d+)[\s,]+(\d+)\s*\)$/.exec(text)?.slice(1).map(Number)
  return parts?.every((part) => part < 256)
    ? `#${parts.map((part) => part.toString(16).padStart(2, '0')).join('')}`
    : null
}
