import type { ReactNode } from 'react'
import type { Settings } from '../../shared/settings.ts'
import type { Theme } from '../../shared/terminal/themes.ts'
import { COLOUR_NAMES, colourNamed, type ThemeName, themesOf } from '../../shared/terminal/user-colours.ts'
import { Button } from '../ui/Button.tsx'

type Colors = Settings['colors']

const TITLES = { dark: 'Dark theme', light: 'Light theme' }
const LABELS: Partial<Theme> = { foreground: 'Text', cursorAccent: 'Text at cursor', selectionBackground: 'Selection' }
const SAMPLED = ['red', 'green', 'yellow', 'blue', 'magenta', 'cyan'] as const

/** The terminal's colours in each theme, with a sample. */
export function ColourFields({ colors, onChange }: { colors: Colors; onChange(colors: Colors): void }): ReactNode {
  const themes = themesOf(colors)
  const isOf = (theme: ThemeName, typed: string): boolean => typed.trim().toLowerCase() === theme
  const replace = (theme: ThemeName, change: (own: [string, string][]) => [string, string][]): void => {
    const all = Object.entries(colors)
    const own = change(all.flatMap(([typed, colours]) => (isOf(theme, typed) ? Object.entries(colours) : [])))
    const others = Object.fromEntries(all.filter(([typed]) => !isOf(theme, typed)))
    onChange(own.length > 0 ? { ...others, [theme]: Object.fromEntries(own) } : others)
  }
  const set = (theme: ThemeName, name: keyof Theme, colour: string): void =>
    replace(theme, (own) => [...own.filter(([typed]) => colourNamed(typed) !== name), [name, colour]])
  return (['dark', 'light'] as const).map((theme) => (
    <div key={theme} role="group" aria-label={TITLES[theme]} className="stack">
      <div className="row">
        <h3>{TITLES[theme]}</h3>
        <div className="settings-sample row grow" style={{ background: themes[theme].background }} aria-hidden>
          {(['foreground', ...SAMPLED] as const).map((name) => (
            <span key={name} style={{ background: themes[theme][name] }} />
          ))}
        </div>
        <Button
          disabled={!Object.keys(colors).some((typed) => isOf(theme, typed))}
          onClick={() => replace(theme, () => [])}
        >
          Reset
        </Button>
      </div>
      <div className="settings-colours">
        {COLOUR_NAMES.map((name) => (
          <label key={name} className="row" title={name}>
            <input type="color" value={themes[theme][name]} onChange={({ target }) => set(theme, name, target.value)} />
            {LABELS[name] ??
              name
                .replace(/[A-Z]/, (letter) => ` ${letter.toLowerCase()}`)
                .replace(/^./, (first) => first.toUpperCase())}
          </label>
        ))}
      </div>
    </div>
  ))
}
