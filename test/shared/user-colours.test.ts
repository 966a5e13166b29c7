import { expect, test } from 'vitest'
import { DARK_THEME, LIGHT_THEME } from '../../src/shared/terminal/themes.ts'
import { themesOf } from '../../src/shared/terminal/user-colours.ts'

test('colours are read as people write and paste them, and the cursor follows the text', () => {
  const Dark = { name: 'Mine', Foreground: ' #ABC ', bright_red: 'FF0000', purple: 'rgb(1, 2, 3)', blue: '0x0000ee' }
  const chosen = { foreground: '#aabbcc', cursor: '#aabbcc', brightRed: '#ff0000', magenta: '#010203', blue: '#0000ee' }
  expect(themesOf({ Dark })).toEqual({ dark: { ...DARK_THEME, ...chosen }, light: LIGHT_THEME, problems: [] })
})

test('a wrong theme, name or colour is named, and costs nothing else', () => {
  const light = { red: '#12345', green: 'rgb(300, 0, 0)', backgruond: '#000', blue: '#000080' }
  expect(themesOf({ sepia: {}, light })).toEqual({
    dark: DARK_THEME,
    light: { ...LIGHT_THEME, blue: '#000080' },
    problems: [/"sepia"/, /"#12345", for red in the light/, /"rgb\(300, 0, 0\)", for green/, /"backgruond"/].map(
      (text) => expect.stringMatching(text),
    ),
  })
})

test('the colours that were not chosen suit the background that was', () => {
  expect(themesOf({ light: { background: '#002b36' }, dark: { background: '#fdf6e3', red: '#a00' } })).toEqual({
    light: { ...DARK_THEME, background: '#002b36', cursorAccent: '#002b36' },
    dark: { ...LIGHT_THEME, background: '#fdf6e3', cursorAccent: '#fdf6e3', red: '#aa0000' },
    problems: [],
  })
})
