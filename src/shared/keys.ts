/** The keys that `tender pane key` presses by name. */
export const KEY_NAMES = ['enter', 'escape', 'tab', 'up', 'down', 'left', 'right', 'ctrl-c'] as const

/** Each key waits for the program's answer, and a command has a time limit. Words are for `pane send`. */
export const MOST_KEYS = 50

export type KeyName = (typeof KEY_NAMES)[number]

export function isKeyName(text: string): text is KeyName {
  return KEY_NAMES.some((name) => name === text)
}

/** Whether a text is a key's name, or one character as a reader sees it. */
export function isKey(text: string): boolean {
  return isKeyName(text) || (!/\p{Cc}/u.test(text) && [...new Intl.Segmenter().segment(text)].length === 1)
}
