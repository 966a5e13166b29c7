// As much of an agent's command line as it takes to tell its options from its first prompt.

/** Each text is a list of names, with spaces between them. */
export interface StartSyntax {
  /** Options that take no value. */
  flags: string
  /** Options that take one value. */
  values: string
  /** Options that take the next word, unless that is an option. */
  optionalValues?: string
  /** Options that take every word up to the next option. */
  lists?: string
  /** Those of the above whose value never has a space in it, such as a model's name. */
  oneWordValues?: string
  /** Those of the above, and the subcommands, that choose a conversation. */
  choosesConversation?: string
  /** Those of the above that give a first prompt. */
  givesPrompt?: string
  /** Those that give a prompt for the agent to answer with no screen, and then exit. */
  headless?: string
  /** Those of the above that do something else which must not happen twice. */
  once?: string
  /** Options whose value is a secret, though their names do not say so. */
  secrets?: string
  /** What a word is that belongs to no option: the first prompt, or something to keep, such as a folder. */
  operand: 'prompt' | 'kept'
  /** A flag may be followed by `true` or `false`, and turned off as `--no-NAME`. */
  hasBooleanValues?: boolean
  /** Matches the path of the agent's executable or script, with forward slashes. */
  program: RegExp
  /** Matches the variables that choose its model, provider, settings or permissions. */
  variables: RegExp
  account?: AccountRule
}

/** Where an agent's sign-in and conversations are: at `below` in the folder that `variable` names, or else at `usual` in the user's home. */
export interface AccountRule {
  variable: string
  below: string
  usual: string
}

/** An option with its values, or a word that belongs to none. */
export interface Argument {
  /** Null for a word that belongs to no option. */
  name: string | null
  words: string[]
  /** `unclear` is an unknown option with a word after it, which may be its value or the first prompt. */
  role: 'kept' | 'prompt' | 'conversation' | 'once' | 'unclear'
}

export const isIn = (names: string | undefined, name: string): boolean => (names ?? '').split(/\s+/).includes(name)
const isOption = (word: string): boolean => /^-./.test(word)

export function parseArguments(args: string[], syntax: StartSyntax): Argument[] {
  const parsed: Argument[] = []
  const operandRole = (word: string): Argument['role'] => {
    const first = parsed.find(({ name }) => name === null)
    if (!first) return isIn(syntax.choosesConversation, word) ? 'conversation' : syntax.operand
    // The word after such a subcommand names the conversation.
    return first.role === 'conversation' && parsed.findLast(({ name }) => name === null) === first
      ? 'conversation'
      : syntax.operand
  }
  const words = [...args]
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    if (word === '--') {
      const role = syntax.operand === 'prompt' && words.length === 0 ? 'once' : syntax.operand
      parsed.push({ name: null, words: [word, ...words.splice(0)], role })
    } else if (isOption(word)) parsed.push(takeOption(word, words, syntax))
    else parsed.push({ name: null, words: [word], role: operandRole(word) })
  }
  return parsed
}

/** The values of an option, or the words that belong to none. */
export function valuesOf({ name, words: [first = '', ...rest] }: Argument): string[] {
  return [first.slice(name?.length ?? 0).replace(/^=/, ''), ...rest].filter(Boolean)
}

/** Takes the first prompt out of a command line. One that makes the agent answer and exit stays in. */
export function splitPromptOff(args: string[], syntax: StartSyntax): { args: string[]; prompt: string | null } {
  const parsed = parseArguments(args, syntax)
  const prompts = parsed.filter(({ role }) => role === 'prompt')
  if (prompts.some(({ name }) => name !== null && isIn(syntax.headless, name))) return { args, prompt: null }
  const words = prompts.flatMap((one) => (one.words[0] === '--' ? one.words.slice(1) : valuesOf(one)))
  return { args: parsed.flatMap((one) => (one.role === 'prompt' ? [] : one.words)), prompt: words.join(' ') || null }
}

/** Reads one option, and removes its values from the front of `rest`. */
function takeOption(word: string, rest: string[], syntax: StartSyntax): Argument {
  const isShort = !word.startsWith('--')
  const name = isShort ? word.slice(0, 2) : word.replace(/=.*/s, '')
  const isNegated = syntax.hasBooleanValues && isIn(syntax.flags, name.replace(/^--no-/, '--'))
  const isFlag = isNegated || isIn(syntax.flags, name)
  const role = roleOf(name, syntax)
  const taking = (count: number, as = role): Argument => ({ name, words: [word, ...rest.splice(0, count)], role: as })
  // `-yc` is `-y` and `-c`.
  if (isShort && isFlag && /^-\w\w/.test(word)) {
    rest.unshift(`-${word.slice(2)}`)
    return { name, words: [name], role }
  }
  if (word !== name) return taking(0)
  const nextOption = rest.findIndex(isOption)
  const plainWords = nextOption < 0 ? rest.length : nextOption
  if (isFlag) return taking(syntax.hasBooleanValues && /^(true|false)$/.test(rest[0] ?? '') ? 1 : 0)
  if (isIn(syntax.values, name)) return taking(1)
  if (isIn(syntax.lists, name)) return taking(plainWords)
  if (plainWords === 0) return taking(0)
  return taking(1, isIn(syntax.optionalValues, name) || syntax.operand === 'kept' ? role : 'unclear')
}

function roleOf(name: string, syntax: StartSyntax): Argument['role'] {
  if (isIn(syntax.choosesConversation, name)) return 'conversation'
  if (isIn(syntax.givesPrompt, name)) return 'prompt'
  return isIn(syntax.once, name) ? 'once' : 'kept'
}

/** For a program of which nothing is known. All of its arguments are given again, and none of its variables is stored. */
export const ANY_PROGRAM: StartSyntax = { flags: '', values: '', operand: 'kept', program: /(?!)/, variables: /(?!)/ }
