// As much of Codex's command line as Tender has to understand. The rest passes through unread.
import type { PlatformPath } from 'node:path'
import { parse } from 'smol-toml'
import { UUID } from '../../../shared/uuid.ts'
import type { StartChoices } from './config-layers.ts'

const CONFIG = ['-c', '--config']
const DISABLE = ['--disable']
const PROFILE = ['-p', '--profile']
const FOLDER = ['-C', '--cd']

/** These options take a value, and may stand before a subcommand. After any other, none is recognised. */
const LEADING_OPTIONS = [...CONFIG, ...DISABLE, '--enable', ...PROFILE, ...FOLDER]

/** A subcommand that is not listed waits for the index, which costs only time. */
const WITHOUT_INDEX = [
  'login',
  'logout',
  'help',
  'completion',
  'update',
  'doctor',
  'features',
  'mcp',
  'plugin',
  'sandbox',
]
const ONLY_PRINTS = ['-h', '--help', '-V', '--version']

/** The options whose value is the next argument, and could be taken for a subcommand or an id. */
const TAKES_VALUE =
  /^(-[acCimops]|--(add-dir|ask-for-approval|cd|color|config|disable|enable|image|local-provider|model|output-last-message|output-schema|profile|sandbox))$/

/** These run one turn and end, so nobody can choose another conversation in them. */
const ONE_TURN = ['exec', 'e', 'review']

export function opensIndex(args: string[]): boolean {
  const options = beforeTerminator(args)
  let subcommand = 0
  while (LEADING_OPTIONS.includes(options[subcommand] ?? '')) subcommand += 2
  return !options.some((arg) => ONLY_PRINTS.includes(arg)) && !WITHOUT_INDEX.includes(options[subcommand] ?? '')
}

/** What Codex's own arguments say about the index. A relative folder counts from where Codex works. */
export function choicesIn(args: string[], cwd: string, path: PlatformPath): StartChoices {
  return {
    sqliteOverride: sqliteOverrideIn(args),
    logOverride: lastSetting(args, /^\s*log_dir\s*=(.*)$/s),
    profile: profileIn(args),
    cwd: path.resolve(cwd, workingFolderIn(args) ?? ''),
  }
}

/** The folder of the last `-c sqlite_home=…`. */
export function sqliteOverrideIn(args: string[]): string | undefined {
  return lastSetting(args, /^\s*sqlite_home\s*=(.*)$/s)
}

function lastSetting(args: string[], setting: RegExp): string | undefined {
  const texts = occurrences(args, CONFIG).flatMap(({ value }) => setting.exec(value)?.[1] ?? [])
  const text = texts.at(-1)?.trim()
  if (text === undefined) return undefined
  try {
    const { value } = parse(`value = ${text}`)
    if (typeof value === 'string') return value
  } catch {
    // Codex takes what is not TOML as it stands, without its quotes.
  }
  return text.replace(/^["']+|["']+$/g, '')
}

export function profileIn(args: string[]): string | undefined {
  return occurrences(args, PROFILE).at(-1)?.value
}

/** The folder of `-C`, in which Codex works in place of the one that it was started in. */
export function workingFolderIn(args: string[]): string | undefined {
  return occurrences(args, FOLDER).at(-1)?.value
}

/** The id in `resume ID` or `fork ID`. */
export function resumedIn(args: string[]): string | null {
  const at = args.findIndex((arg) => arg === 'resume' || arg === 'fork')
  return (at >= 0 && args.slice(at).find((arg) => UUID.test(arg))) || null
}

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
  return UUID.test(id) && !options.includes('--last') ? [id] : 'any'
}

export function withSettings(args: string[], settings: string[]): string[] {
  return insertAfterLast(args, CONFIG, settings)
}

export function withoutFeature(args: string[], feature: string): string[] {
  return insertAfterLast(args, DISABLE, ['--disable', feature])
}

/**
 * Inserts our options among the user's. Codex can drop an option before a subcommand when the same one follows it, so
 * ours go right after the user's last.
 */
function insertAfterLast(args: string[], names: string[], ours: string[]): string[] {
  const at = occurrences(args, names).at(-1)?.end ?? 0
  return [...args.slice(0, at), ...ours, ...args.slice(at)]
}

/** Finds `-c VALUE`, `-cVALUE`, `-c=VALUE`, `--config VALUE` and `--config=VALUE`. */
function occurrences(args: string[], names: string[]): { value: string; end: number }[] {
  const joined = names.flatMap((name) => (name.startsWith('--') ? [`${name}=`] : [`${name}=`, name]))
  return beforeTerminator(args).flatMap((arg, at, options) => {
    const next = options[at + 1]
    if (names.includes(arg)) return next === undefined ? [] : [{ value: next, end: at + 2 }]
    const prefix = joined.find((start) => arg.startsWith(start))
    return prefix === undefined ? [] : [{ value: arg.slice(prefix.length), end: at + 1 }]
  })
}

function beforeTerminator(args: string[]): string[] {
  return args.includes('--') ? args.slice(0, args.indexOf('--')) : args
}

/**
 * The arguments that go on with a conversation, in the working folder if it `hasMoved`. Codex resumes one only through
 * its own provider, and a fork takes the one that it is given.
 */
export function resumeArgumentsOf(
  { id, provider, hasMoved }: { id: string; provider: string; hasMoved: boolean },
  settings: { provider: string | null; providers: string[] },
): string[] {
  const canResume = settings.provider === null || provider === '' || settings.providers.includes(provider)
  const opening = canResume ? ['resume'] : ['-c', `model_provider=${JSON.stringify(settings.provider)}`, 'fork']
  return [...opening, id, ...(hasMoved ? ['--cd', '.'] : [])]
}
