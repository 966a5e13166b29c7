import { beforeTerminator, CONVERSATION_ID } from './codex-arguments.ts'

/** The options whose value is the next argument, and could be taken for a subcommand or an id. */
const TAKES_VALUE =
  /^(-[acCimops]|--(add-dir|ask-for-approval|cd|color|config|disable|enable|image|local-provider|model|output-last-message|output-schema|profile|sandbox))$/

/** These run one turn and end, so nobody can choose another conversation in them. */
const ONE_TURN = ['exec', 'e', 'review']

/**
 * The earlier conversations that a Codex with these arguments can write to. It is `any` for a name or `--last`, for the
 * terminal UI with its `/resume`, and for every subcommand that Tender does not know.
 */
export function conversationsInReach(args: string[]): string[] | 'any' {
  const options = beforeTerminator(args)
  const words = options.filter((arg, at) => !arg.startsWith('-') && !TAKES_VALUE.test(options[at - 1] ?? ''))
  if (!ONE_TURN.includes(words[0] ?? '')) return 'any'
  const at = words.findIndex((word) => word === 'resume' || word === 'fork')
  if (at < 0) return []
  const id = words[at + 1] ?? ''
  return CONVERSATION_ID.test(id) && !options.includes('--last') ? [id] : 'any'
}
