import { clockTime } from '../../words/clock-time.ts'
import { duration } from '../../words/figures.ts'
import type { Account, CallState, HomeView } from '../homes.ts'
import type { IndexStatus } from '../index-status.ts'
import type { RateLimits, RateLimitWindow, UsageLimit } from '../rate-limits.ts'

export const HOME_ERRORS = {
  noPath: "Type the home's folder, such as ~/.codex-work.",
  notAbsolute: (typed: string) => `${typed} is not a full path.`,
  listedAlready: (path: string, name: string) => `${path} is in the list already, as ${name}.`,
  badName: (limit: number) => `Give the home a name of at most ${limit} characters.`,
  nameTaken: (name: string) => `There is a home named ${name} already. Choose another name.`,
  notListed: 'That Codex home is no longer in the list of homes.',
  noConfig: (file: string) => `There are no settings to copy in ${file}.`,
  badConfig: (problem: string) => `The settings cannot be copied, so no home was made. ${problem}`,
  systemStays: 'The system home cannot be removed.',
  systemIsFixed: 'The system home keeps its name, and CODEX_HOME sets its folder.',
  standByInUse: (pid: number) => `A stand-by of this home is in use by process ${pid}. Quit its Codex, and try again.`,
  notAHome: (path: string) => `Codex has never used ${path} as its home. Choose the folder that holds "sessions".`,
}

export const LOCATE_WORDS = {
  button: 'Locate…',
  remark: 'If you have moved its folder, locate it.',
  question: (name: string) => `Where is ${name} now?`,
  hint: 'Its panes follow. Tender moves no file.',
}

const SIGN_IN_METHODS: Record<string, string> = {
  chatgpt: 'ChatGPT',
  apiKey: 'An API key',
  amazonBedrock: 'Amazon Bedrock',
}

export function accountText(state: CallState<Account>): string {
  return callText(state, (account) => {
    if (account.kind === 'signed-out') return 'Not signed in.'
    if (account.kind === 'unreachable') return 'ChatGPT, which Codex could not reach to learn the account.'
    if (account.kind === 'not-needed') return 'Its model provider needs no sign-in.'
    const { method, email, plan } = account
    const planText = plan && plan !== 'unknown' && `${plan} plan`
    return [email, SIGN_IN_METHODS[method] ?? method, planText].filter(Boolean).join(' · ')
  })
}

export function unusedFolderText(path: string): string {
  return `Codex has never used ${path} as its home. If you add it, Codex writes its databases and other files there at once. To work on a project, open it as a folder instead.`
}

export function supervisorText({ supervisor }: Pick<IndexStatus, 'supervisor'>): string {
  if (!supervisor) return 'none'
  return `process ${supervisor.pid ?? 'unknown'} on ${supervisor.host} (${supervisor.liveness.kind})`
}

export function limitsText(state: CallState<RateLimits>, now: number): string {
  return callText(state, (limits) => {
    if (limits.kind === 'signed-out') return 'Not signed in.'
    if (limits.kind === 'no-plan' || limits.windows.length === 0) return 'This account has none.'
    return limits.windows.map((window) => windowText(window, now)).join(' · ')
  })
}

export function usageLimitText({ resetsAt }: UsageLimit): string {
  return `This account has reached its usage limit.${resetsAt === null ? '' : ` It resets at ${clockTime(resetsAt)}.`}`
}

/** For the status bar. */
export function usageLimitSummary({ resetsAt }: UsageLimit): string {
  return resetsAt === null ? 'usage limit reached' : `usage limit until ${clockTime(resetsAt)}`
}

export const USAGE_LIMIT_ADVICE =
  'The conversation is kept. Until then you can work on another account, or in another agent.'

/** What a home's account has left of its tightest limit, in a few words. Null if it has no limits to tell of. */
export function allowanceText({ usageLimit, limits }: Pick<HomeView, 'usageLimit' | 'limits'>): string | null {
  if (usageLimit) return usageLimitSummary(usageLimit)
  if (!limits) return null
  if (limits.kind === 'deferred') return 'indexing'
  if (limits.kind !== 'done') return limits.kind === 'failed' ? 'usage not known' : 'asking Codex…'
  if (limits.value.kind === 'signed-out') return 'no ChatGPT sign-in'
  const used = limits.value.kind === 'limits' ? limits.value.windows.map(({ usedPercent }) => usedPercent) : []
  return used.length > 0 ? `${Math.max(0, Math.floor(100 - Math.max(...used)))}% left` : null
}

export function copiedConfigText(name: string, leftOut: string[]): string {
  const omitted = leftOut.length > 0 ? ` Left out: ${leftOut.join(', ')}.` : ''
  return `${name} has a copy of your config.toml, without its comments.${omitted}`
}

export function trustText(state: NonNullable<HomeView['trust']>): string {
  return `${state.folder}: ${callText(state, () => 'Trusted.')}`
}

function callText<T>(state: CallState<T>, done: (value: T) => string): string {
  switch (state.kind) {
    case 'running':
      return 'Asking Codex…'
    case 'deferred':
      return 'Deferred until the index is ready.'
    case 'failed':
      return `Codex could not do it. ${state.cause.trim().split('\n').slice(-2).join(' ')}`
    case 'done':
      return done(state.value)
  }
}

function windowText({ usedPercent, minutes, resetsAt }: RateLimitWindow, now: number): string {
  const length = minutes === null ? '' : ` of the ${duration(minutes * 60_000)} limit`
  return `${Math.round(usedPercent)}%${length} used${resetsAt === null ? '' : `, resets in ${duration(resetsAt - now)}`}`
}
