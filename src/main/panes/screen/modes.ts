// Reads from a program's output which of the terminal's modes it changes.

/** What puts each mode back as a new terminal has it. */
export const RESETS = {
  mouse: '\x1b[?1000l',
  mouseEncoding: '\x1b[?1006l',
  focusReports: '\x1b[?1004l',
  hiddenCursor: '\x1b[?25h',
  bracketedPaste: '\x1b[?2004l',
  cursorKeys: '\x1b[?1l',
  keypad: '\x1b>',
  synchronizedOutput: '\x1b[?2026l',
  noWrap: '\x1b[?7h',
  reverseWrap: '\x1b[?45l',
  insert: '\x1b[4l',
  newLine: '\x1b[20l',
  cursorShape: '\x1b[0 q',
  characterSet: '\x1b(B',
  scrollRegion: '\x1b7\x1b[r\x1b8',
  // This sends the cursor to the top, from where it would write over the screen.
  origin: '\x1b[?6l\x1b[999B',
  // Last, since each screen has a scroll region and a cursor of its own.
  alternateScreen: '\x1b[?1049l',
}

export type Mode = keyof typeof RESETS

/** By the parameter of `CSI … h` and `CSI … l`. */
const NUMBERED: Record<string, Mode> = {
  '?1': 'cursorKeys',
  '?6': 'origin',
  '?7': 'noWrap',
  '?9': 'mouse',
  '?25': 'hiddenCursor',
  '?45': 'reverseWrap',
  '?47': 'alternateScreen',
  '?66': 'keypad',
  '?1000': 'mouse',
  '?1002': 'mouse',
  '?1003': 'mouse',
  '?1004': 'focusReports',
  '?1006': 'mouseEncoding',
  '?1016': 'mouseEncoding',
  '?1047': 'alternateScreen',
  '?1049': 'alternateScreen',
  '?2004': 'bracketedPaste',
  '?2026': 'synchronizedOutput',
  '4': 'insert',
  '20': 'newLine',
}

const CHANGE = /\x1b(?:\[(\??)([\d;]*)([hlr]| q)|[=>c]|\([0AB])/g

/** Each change in order, with the sequence that makes it, or null for one back to the default. */
export function* modeChangesIn(text: string): Generator<[mode: Mode, setBy: string | null]> {
  for (const [sequence, prefix, numbers = '', final] of text.matchAll(CHANGE)) {
    const unless = (isDefault: boolean): string | null => (isDefault ? null : sequence)
    if (final === 'h' || final === 'l') {
      for (const number of numbers.split(';')) {
        const mode = NUMBERED[`${prefix}${number}`]
        const isOnByDefault = mode === 'noWrap' || mode === 'hiddenCursor'
        if (mode) yield [mode, (final === 'h') === isOnByDefault ? null : `\x1b[${prefix}${number}${final}`]
      }
    } else if (prefix) continue
    else if (final) yield [final === 'r' ? 'scrollRegion' : 'cursorShape', unless(/^[0;]*$/.test(numbers))]
    else if (sequence === '\x1bc') for (const mode of Object.keys(RESETS) as Mode[]) yield [mode, null]
    else if (sequence[1] === '(') yield ['characterSet', unless(sequence === RESETS.characterSet)]
    else yield ['keypad', unless(sequence === RESETS.keypad)]
  }
}
