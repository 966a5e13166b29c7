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

/** The types of picture that models take. Each is also its file's extension. */
export const PICTURE_TYPES = ['png', 'jpeg', 'gif', 'webp'] as const

export const LARGEST_PICTURE = { bytes: 64 * 1024 * 1024, refusal: 'Tender pastes a picture of at most 64 MiB.' }
