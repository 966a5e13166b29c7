export const PASTE_START = '\x1b[200~'
export const PASTE_END = '\x1b[201~'

const CONTROLS = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]/g

/** Marks text as pasted. It loses its control characters, so that it cannot end its own bracket or press a key. */
export function bracketed(text: string): string {
  return PASTE_START + withoutControls(text) + PASTE_END
}

/** Tabs and line ends stay. */
export function withoutControls(text: string): string {
  return text.replace(CONTROLS, '')
}
