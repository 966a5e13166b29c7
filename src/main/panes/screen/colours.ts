import type { IParser } from '@xterm/headless'
import { COLOUR_CODES } from '../../../shared/terminal/following.ts'
import type { Theme } from '../../../shared/terminal/themes.ts'

const PALETTE_CODE = 4
const NAMED_CODES: Record<string, keyof Theme> = { 10: 'foreground', 11: 'background', 12: 'cursor' }

const BASIC = ['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white'] as const
const CUBE_LEVELS = [0, 95, 135, 175, 215, 255]

/** The code that resets a colour is this much above the one that sets it. */
const RESET_OFFSET = 100

/** Answers a program that asks for a colour, as a terminal with a window would, and remembers those that it sets. */
export class Colours {
  /** By what stands between `ESC ]` and the colour, such as `11` or `4;1`. */
  readonly #set = new Map<string, string>()

  constructor(parser: IParser, theme: () => Theme, reply: (text: string) => void) {
    for (const code of COLOUR_CODES) {
      parser.registerOscHandler(code, (text) => {
        for (const [slot, value] of slotsIn(code, text.split(';'))) {
          const themed = themeColour(slot, theme())
          if (themed && value === '?') reply(`\x1b]${slot};${asRgb(this.#set.get(slot) ?? themed)}\x1b\\`)
          else if (themed && /^(#[0-9a-f]{6}|rgb:[0-9a-f/]{5,14})$/i.test(value)) this.#set.set(slot, value)
        }
        return true
      })
      parser.registerOscHandler(code + RESET_OFFSET, (text) => {
        for (const slot of this.#set.keys()) {
          const [own, index = ''] = slot.split(';')
          if (own === String(code) && (text === '' || text.split(';').includes(index))) this.#set.delete(slot)
        }
        return true
      })
    }
  }

  /** Gives another terminal the same colours. */
  get snapshot(): string {
    const resets = COLOUR_CODES.map((code) => `\x1b]${code + RESET_OFFSET}\x07`)
    return [...resets, ...Array.from(this.#set, ([slot, value]) => `\x1b]${slot};${value}\x07`)].join('')
  }
}

/** The palette takes pairs of an index and a colour. Any other code takes colours for itself and the codes after it. */
function slotsIn(code: number, parts: string[]): [slot: string, value: string][] {
  if (code !== PALETTE_CODE) return parts.map((value, at) => [String(code + at), value])
  return parts.flatMap((index, at) => (at % 2 === 0 ? [[`${code};${Number(index)}`, parts[at + 1] ?? '']] : []))
}

function themeColour(slot: string, theme: Theme): string | undefined {
  const named = NAMED_CODES[slot]
  if (named) return theme[named]
  const index = Number(slot.split(';')[1])
  if (!Number.isInteger(index) || index < 0 || index > 255) return undefined
  const basic = BASIC[index % 8] ?? 'black'
  if (index < 8) return theme[basic]
  if (index < 16) return theme[`bright${basic.replace(/^./, (first) => first.toUpperCase())}` as keyof Theme]
  const level = (step: number): number =>
    index >= 232 ? 8 + (index - 232) * 10 : (CUBE_LEVELS[Math.floor((index - 16) / step) % 6] ?? 0)
  return `#${Buffer.from([36, 6, 1].map(level)).toString('hex')}`
}

function asRgb(colour: string): string {
  return colour.replace(/^#(..)(..)(..)$/, 'rgb:$1$1/$2$2/$3$3')
}
