const PART = /\s+|'([^']*)'|"((?:\\"|[^"])*)"|\\([\s'"])|([^\s'"])|(['"])/g

/** As a word of its own and without quotes, one of these was meant for a shell. */
const OPERATOR = /^(&&?|\|\|?|;|<|\d?>>?|\d>&\d)$/

/** A dash or an opening quote that an editor has put in place of a plain one. */
const TYPOGRAPHIC = /^(?:--[\w-]+=)?([\u2010-\u2015\u2212\u2018\u201c])\S+$/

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

/** Splits the options that a person has typed for an agent. Refuses the slips that it would take for a first prompt. */
export function splitOptions(line: string, agentId: string): string[] {
  // A command that was copied from a page may go on over several lines.
  const words = splitCommandLine(line.replace(/(^|\s)\\\s+(?=-)/g, ' '))
  const variable = /^([A-Z_][A-Z\d_]*)=/.exec(words[0] ?? '')?.[1]
  if (variable)
    throw new Error(`${variable} is a variable. Those go in the Variables of one of your agents, in Settings.`)
  const typographic = words.map((word) => TYPOGRAPHIC.exec(word)?.[1]).find(Boolean)
  if (typographic) throw new Error(`The options have ${typographic} in them. Type a plain - or " in its place.`)
  return words[0] === agentId ? words.slice(1) : words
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
