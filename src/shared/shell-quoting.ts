// Quotes words for a shell that will read them. For Tender's own fields, which no shell reads, see `joinCommandLine`.

export type ShellSyntax = 'posix' | 'powershell' | 'cmd'

/** zsh expands a word that begins with `=`, and fish one that begins with `%`. */
const NEEDS_NO_QUOTES = /^(?![=%])[\p{L}\p{N}_@%+=:,./-]+$/u

/** A quote, or a backslash that fish would take for an escape between single quotes. */
const GOES_OUTSIDE_QUOTES = /('|\\(?=['\\]|$))/

/** Means the same to sh, bash, zsh and fish, since Tender cannot know which of them the user has started. */
function quoteForPosix(word: string): string {
  if (NEEDS_NO_QUOTES.test(word)) return word
  const parts = word.split(GOES_OUTSIDE_QUOTES).map((part, at) => (at % 2 === 1 ? `\\${part}` : part && `'${part}'`))
  return parts.join('') || "''"
}

/** `shell` is a name or a path, and empty for the system's default. */
export function syntaxOfShell(
  shell: string,
  path: { sep: string; parse(path: string): { name: string } },
): ShellSyntax {
  const name = path.parse(shell).name.toLowerCase()
  if (path.sep === '/') return /^(pwsh|powershell)/.test(name) ? 'powershell' : 'posix'
  return name === 'cmd' ? 'cmd' : /^(ba|z|fi)?sh$/.test(name) ? 'posix' : 'powershell'
}

/** For cmd it must be a path, which cannot hold a double quote. cmd expands %NAME% even between quotes. */
export function quote(word: string, syntax: ShellSyntax): string {
  if (syntax === 'cmd') return `"${word.replaceAll('%', '"^%"')}"`
  // PowerShell takes typographic quotes for plain ones.
  return syntax === 'posix' ? quoteForPosix(word) : `'${word.replace(/['\u2018-\u201b]/g, '$&$&')}'`
}

export function shellCommandLine(words: string[], syntax: ShellSyntax = 'posix'): string {
  return words.map((word) => quote(word, syntax)).join(' ')
}
