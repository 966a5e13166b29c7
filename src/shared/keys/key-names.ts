// One spelling for each key, which is Electron's, whether it was pressed or typed into the settings.

const MAC_SYMBOLS: Record<string, string> = {
  Cmd: '⌘',
  Ctrl: '⌃',
  Shift: '⇧',
  Alt: '⌥',
  Enter: '↩',
  Left: '←',
  Right: '→',
  Up: '↑',
  Down: '↓',
}

const MODIFIERS = ['Cmd', 'Ctrl', 'Alt', 'Shift']

/** Each name, and what else people call that key. */
const NAMES: Record<string, string[]> = {
  Cmd: ['command', 'meta', 'super', 'win', 'windows'],
  Ctrl: ['control', 'ctl', 'strg'],
  Alt: ['option', 'opt'],
  Shift: [],
  Enter: ['return'],
  Escape: ['esc'],
  Tab: [],
  Space: [],
  Backspace: [],
  Delete: ['del'],
  Insert: ['ins'],
  Home: [],
  End: [],
  PageUp: ['pgup'],
  PageDown: ['pgdn', 'pgdown'],
  Left: ['arrowleft'],
  Right: ['arrowright'],
  Up: ['arrowup'],
  Down: ['arrowdown'],
  Plus: ['+'],
  '-': ['minus'],
  '=': ['equal', 'equals'],
  ',': ['comma'],
  '.': ['period'],
  '/': ['slash'],
  ';': ['semicolon'],
  "'": ['quote'],
  '`': ['backquote', 'backtick'],
  '[': ['bracketleft'],
  ']': ['bracketright'],
  '\\': ['backslash'],
}

const BY_SPELLING = new Map(
  Object.entries(NAMES).flatMap(([name, others]) =>
    [name.toLowerCase(), MAC_SYMBOLS[name] ?? name, ...others].map((spelling) => [spelling, name] as const),
  ),
)

/** What Shift makes of each key, on a US keyboard. */
const [SHIFTED, UNSHIFTED] = ['~!@#$%^&*()_+{}|:"<>?', "`1234567890-=[]\\;',./"]

const ASCII = /^[!-~]$/

function nameOf(word: string, hasShift = false): string | undefined {
  if (hasShift && /^(\+|plus)$/i.test(word)) return '='
  if (hasShift && word.length === 1 && SHIFTED.includes(word)) return UNSHIFTED[SHIFTED.indexOf(word)]
  const isItsOwnName = ASCII.test(word) || /^F([1-9]|1\d|2[0-4])$/i.test(word)
  return BY_SPELLING.get(word.toLowerCase()) ?? (isItsOwnName ? word.toUpperCase() : undefined)
}

function joined(modifiers: (string | false | undefined)[], name: string, platform: string): string {
  const held = MODIFIERS.filter((modifier) => modifiers.includes(modifier))
  return [...held.map((one) => (one === 'Cmd' && platform !== 'darwin' ? 'Super' : one)), name].join('+')
}

/** Reads a key as people write one: `ctrl-shift-k`, `Shift + Control + K`, `⌘⇧K`. `fault` is the word that is wrong. */
export function parseKey(typed: string, platform: string): { key: string } | { fault: string | null } {
  const words = typed
    .normalize('NFKC')
    .trim()
    .replace(/\b(page|arrow) (?=\w)/i, '$1')
    .replace(/\b(cmdorctrl|commandorcontrol|mod)\b/i, platform === 'darwin' ? 'Cmd' : 'Ctrl')
    .replace(/([⌘⌃⇧⌥])(?![\s+-].)/g, '$1 ')
    // A plus or a minus at the end is the key itself.
    .split(/[\s+-]+(?=.)/)
  const unknown = words.find((word) => !nameOf(word))
  if (unknown !== undefined) return { fault: unknown }
  const modifiers = words.slice(0, -1).map((word) => nameOf(word) ?? '')
  const name = nameOf(words.at(-1) ?? '', modifiers.includes('Shift')) ?? ''
  const isOneKey = modifiers.every((one) => MODIFIERS.includes(one)) && !MODIFIERS.includes(name)
  return isOneKey ? { key: joined(modifiers, name, platform) } : { fault: null }
}

export interface KeyPress {
  key: string
  code: string
  metaKey: boolean
  ctrlKey: boolean
  altKey: boolean
  shiftKey: boolean
}

/**
 * The names of a key that was pressed, the usual one first. An ASCII key is taken as the layout has it, as on Dvorak.
 * Any other goes by its position, as on a Russian layout. A sign that needs Shift is also known by itself, as `Ctrl+?`.
 */
export function namesOfPress({ key, code, metaKey, ctrlKey, altKey, shiftKey }: KeyPress, platform: string): string[] {
  const byLayout =
    key.length > 1 ? nameOf(key) : ASCII.test(key) && !(shiftKey && code.startsWith('Digit')) && nameOf(key, shiftKey)
  const name = byLayout || nameOf(code.replace(/^(Key|Digit)/, ''))
  if (!name || MODIFIERS.includes(name)) return []
  const held = [metaKey && 'Cmd', ctrlKey && 'Ctrl', altKey && 'Alt']
  const sign = shiftKey && ASCII.test(key) && !/[a-z]/i.test(key) && nameOf(key)
  return [joined([...held, shiftKey && 'Shift'], name, platform), ...(sign ? [joined(held, sign, platform)] : [])]
}

/** False for a key that types or edits text, which a command may not take from a terminal or a field. */
export function isShortcut(key: string): boolean {
  return /^(Cmd|Super|Ctrl|Alt)\+|F\d+$|^Shift\+(Insert|Delete|Home|End|Page)/.test(key)
}

/** A key as the system's own menus show it. */
export function keyText(key: string, platform: string): string {
  if (platform !== 'darwin') return key
  return key
    .split('+')
    .map((part) => MAC_SYMBOLS[part] ?? part)
    .join('')
}
