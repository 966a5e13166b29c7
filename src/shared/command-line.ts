const PART = /\s+|'([^']*)'|"((?:\\"|[^"])*)"|\\([\s'"])|([^\s'"])|(['"])/g

/** As a word of its own and without quotes, one of these was meant for a shell. */
const OPERATOR = /^(&&?|\|\|?|;|<|\d?>>?|\d>&\d)$/

/**
 * Splits a typed command into arguments. Quotes group and nothing expands, since no shell will read it.
 * A backslash escapes only a space or a quote, so that Windows paths can be typed as they are.
 */
export function splitCommandLine(line: string): string[] {
  const words: string[] = []
  let word: string | null = null
  let isBare = true
  for (const [, single, double, escaped, plain, unclosed] of `${line} `.matchAll(PART)) {
    if (unclosed) throw new Error(`A ${unclosed} is opened and never closed.`)
    const part = single ?? double?.replaceAll('\\"', '"') ?? escaped ?? plain
    if (part !== undefined) {
      word = (word ?? '') + part
      isBare &&= plain !== undefined
    } else if (word !== null) {
      if (isBare && OPERATOR.test(word))
        throw new Error(`${word} needs a shell, as in sh -c "…". To pass it as it is, put it in quotes.`)
      words.push(word)
      word = null
      isBare = true
    }
  }
  return words
}

/** For showing and editing: `splitCommandLine` gives the arguments back. For a shell, use `shellCommandLine`. */
export function joinCommandLine(words: string[]): string {
  return words
    .map((word) => (/^[\p{L}\p{N}_@%+=:,./-]+$/u.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`))
    .join(' ')
}

/** For naming a program that was not found. `NAME=value` in its place was meant for a shell, and may hold a secret. */
export function withoutAssignedValue(word: string): string {
  return word.replace(/=.+/s, '=…')
}
