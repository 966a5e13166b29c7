// A plain Linux has only DejaVu, which lacks much of what agents draw, such as ⎿, ⏺, ⏵, ⧉ and all emoji.
import emoji from '@fontsource/noto-emoji/files/noto-emoji-emoji-400-normal.woff2'
import math from '@fontsource/noto-sans-math/files/noto-sans-math-latin-400-normal.woff2'
import symbols2 from '@fontsource/noto-sans-symbols-2/files/noto-sans-symbols-2-symbols-400-normal.woff2'
import symbols from '@fontsource/noto-sans-symbols/files/noto-sans-symbols-symbols-400-normal.woff2'

/** The system's emoji are in colour, so they come before ours. Ours for symbols come first, so that ⏺ is no emoji. */
const FAMILIES = "'Tender Symbols', 'Noto Color Emoji', Twemoji, JoyPixels, 'Tender Emoji'"

let families = ''

/** What follows the system's monospace font. Empty until the fonts are loaded, since xterm keeps what it has drawn. */
export function symbolFamilies(): string {
  return families
}

export async function loadSymbolFonts(): Promise<void> {
  const blocks = Array.from({ length: 0x2c00 - 0x2190 }, (_, at) => 0x2190 + at)
  const unicodeRange = blocks
    .filter((code) => !/\p{Emoji_Presentation}/u.test(String.fromCodePoint(code)))
    .map((code) => `U+${code.toString(16)}`)
    .join()
  // Of a family's faces, the last is tried first.
  const faces = [
    ...[math, symbols, symbols2].map((url) => new FontFace('Tender Symbols', `url(${url})`, { unicodeRange })),
    new FontFace('Tender Emoji', `url(${emoji})`, { unicodeRange: 'U+200D, U+2190-2BFF, U+FE0F, U+1F000-1FAFF' }),
  ]
  for (const face of await Promise.all(faces.map((one) => one.load()))) document.fonts.add(face)
  families = FAMILIES
  document.documentElement.style.setProperty('--symbols', FAMILIES)
}
