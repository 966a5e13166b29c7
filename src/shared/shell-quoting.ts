// Quotes words for a shell that will read them. For Tender's own fields, which no shell reads, see `joinCommandLine`.

/** zsh expands a word that begins with `=`, and fish one that begins with `%`. */
const NEEDS_NO_QUOTES = /^(?![=%])[\p{L}\p{N}_@%+=:,./-]+$/u

/** A quote, or a backslash that fish would take for an escape between single quotes. */
const GOES_OUTSIDE_QUOTES = /('|\\(?=['\\]|$))/

/** Means the same to sh, bash, zsh and fish, since Tender cannot know which of them the user has started. */
export function quoteForPosix(word: string): string {
  if (NEEDS_NO_QUOTES.test(word)) return word
  const parts = word.split(GOES_OUTSIDE_QUOTES).map((part, at) => (at % 2 === 1 ? `\\${part}` : part && `'${part}'`))
  return parts.join('') || "''"
}

/** PowerShell takes typographic quotes for plain ones. */
export function quoteForPowerShell(word: string): string {
  return `'${word.replace(/['\u2018-\u201b]/g, '$&$&')}'`
}

/** A command as it is shown, for the user to copy. */
export function shellCommandLine(words: string[]): string {
  return words.map(quoteForPosix).join(' ')
}
