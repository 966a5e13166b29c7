// Works out, from its process, how an agent was typed into a shell. That sees through aliases and functions.
import { isDeepStrictEqual } from 'node:util'
import * as z from 'zod'
import type { Omission } from '../../../shared/panes.ts'
import type { Environment, Host, ProcessCommand } from '../../hosts/host.ts'
import { type AgentProcess, namesAgent } from './agent-process.ts'
import { ANY_PROGRAM, isIn, parseArguments, type StartSyntax } from './start-syntax.ts'
import { secretValuesIn, storableStart, storedStartSchema, type Variables } from './stored-start.ts'

export const typedStartSchema = storedStartSchema.extend({
  /** The program, after any wrapper. Empty for the agent's own name, as the shell takes it. */
  command: z.array(z.string()).default([]),
})

export type TypedStart = z.infer<typeof typedStartSchema>

const UNREAD_OPTIONS: Omission = { name: 'its options', cause: 'unreadable' }
const UNREAD_VARIABLES: Omission = { name: 'its variables', cause: 'unreadable' }

export const UNKNOWN_START: TypedStart = {
  command: [],
  arguments: [],
  variables: {},
  omitted: [UNREAD_OPTIONS, UNREAD_VARIABLES],
}

/** These only find or fetch a program, and take nothing from it. */
const LAUNCHER = /^(npm|npx|pnpm|pnpx|yarn|bun|bunx|volta|cmd)\b/i

/** These start a program, and set no limit that its variables would not show. */
const PLAIN_STARTER = /^(env|nice|nohup|time|caffeinate|stdbuf|node(js)?|tender|(ba|z|da|fi|k|t?c)?sh|nu|pwsh)$/

/** Any provider's key, which an agent's settings can name. */
const CREDENTIAL = /(API_?KEY|_TOKEN|_SECRET|_PASSWORD)$/i

/** A proxy may be all that stands between an agent and the network. */
const PROXY = /^(https?|all|no)_proxy$/i

/** A shorter value is no key, and is likely to be on the screen for other reasons. */
const SHORTEST_SECRET = 6

export async function typedStartOf(
  found: AgentProcess,
  agent: { id: string; syntax: StartSyntax; host: Host; login: Environment },
): Promise<TypedStart> {
  const { syntax, host, login } = agent
  const prefix = prefixOf(found, syntax)
  // What such a wrapper adds, it adds again.
  const { variables } = (prefix && found.wrapper) || found
  const { args, isWhole } = certainArguments(found, syntax)
  const withProxies = { ...syntax, variables: new RegExp(`${syntax.variables.source}|${PROXY.source}`, 'i') }
  const stored = storableStart(args, variables ? differences(variables, login, withProxies) : {}, withProxies)
  if (!isWhole) stored.omitted.push({ ...UNREAD_OPTIONS, ...(args.length > 0 && { name: 'the rest of its options' }) })
  if (!variables) stored.omitted.push(UNREAD_VARIABLES)
  const wrapper = !prefix && found.wrapper && nameOf(found.wrapper, host)
  for (const name of [!found.command && replacedWrapperOf(found, agent), wrapper])
    if (name && !LAUNCHER.test(name)) stored.omitted.push({ name, cause: 'wrapper' })
  return { ...stored, command: found.command ?? prefix ?? (await commandOf(found, agent)) }
}

/** What may have been typed with the agent, and so be on the screen, that must not be saved with it. */
export function secretsOf(
  { args, variables, wrapper }: AgentProcess,
  start: TypedStart,
  syntax: StartSyntax,
): string[] {
  const values = start.omitted.flatMap(({ name, cause }) => (cause === 'secret' && variables?.[name]) || [])
  const ofWrapper = secretValuesIn(wrapper?.words ?? [], ANY_PROGRAM)
  return [...values, ...secretValuesIn(args, syntax), ...ofWrapper].filter(({ length }) => length >= SHORTEST_SECRET)
}

/** The words up to the agent's name in a line such as `firejail --net=none claude ARGS`. Null for any other. */
function prefixOf({ wrapper, args }: AgentProcess, syntax: StartSyntax): string[] | null {
  if (!wrapper?.isExact) return null
  const prefix = wrapper.words.slice(0, Math.max(0, wrapper.words.length - args.length))
  const passesOn = isDeepStrictEqual(wrapper.words.slice(prefix.length), args)
  if (!passesOn || !namesAgent(prefix.at(-1) ?? '', syntax)) return null
  // A wrapper may take a variable's name and its value as two words.
  const isSecret = prefix.some((word) => CREDENTIAL.test(word)) || storableStart(prefix, {}, ANY_PROGRAM).omitted[0]
  return isSecret ? null : prefix
}

/**
 * The name of a wrapper that has replaced itself with the job's first process, as `sandbox-exec` and `unshare` do. bash
 * and zsh put the path of the command that they run into the variable `_`, which outlasts that.
 */
function replacedWrapperOf(found: AgentProcess, { syntax, host }: { syntax: StartSyntax; host: Host }): string | null {
  const { words, variables } = found.wrapper ?? found
  const name = host.path.basename(variables?._ ?? '')
  const isStillThere = words.slice(0, 2).some((word) => host.path.basename(word) === name)
  return isStillThere || namesAgent(variables?._ ?? '', syntax) || PLAIN_STARTER.test(name) ? null : name
}

/** Where the system joins arguments with spaces, a second word may be more of the first, and nothing after it is certain. */
function certainArguments({ args, isExact }: AgentProcess, syntax: StartSyntax): { args: string[]; isWhole: boolean } {
  // A program that sets its title overwrites its arguments.
  if (args.length > 0 && args.every((word) => word === '')) return { args: [], isWhole: false }
  if (isExact) return { args, isWhole: true }
  const parsed = parseArguments(args, syntax)
  const doubt = parsed.findIndex(({ name, words, role }, at) => {
    const next = parsed[at + 1]
    const isComplete = words.join(' ') === name || (name !== null && isIn(syntax.oneWordValues, name))
    const mayGoOn = next?.name === null && next.role !== 'conversation' && !isComplete
    return role === 'prompt' || words.length > 2 || (mayGoOn && role !== 'conversation')
  })
  if (doubt < 0) return { args, isWhole: true }
  // Only a prompt is left, if no word of it could be an option.
  const isOnlyPrompt = parsed[doubt]?.role === 'prompt' && parsed.slice(doubt + 1).every(({ name }) => name === null)
  return { args: parsed.slice(0, doubt).flatMap(({ words }) => words), isWhole: isOnlyPrompt }
}

/** What a new shell would not give the agent by itself. */
function differences(own: Environment, login: Environment, syntax: StartSyntax): Variables {
  const matters = (name: string): boolean => syntax.variables.test(name) || (name in own && CREDENTIAL.test(name))
  // The next shell may name another account, if Tender has been started in another way.
  const names = Object.keys({ ...login, ...own }).filter(
    (name) => name === syntax.account?.variable || (own[name] !== login[name] && matters(name)),
  )
  return Object.fromEntries(names.map((name) => [name, own[name] ?? null]))
}

/** Its bare name if that means the same program in a new shell, so that an update is followed. */
async function commandOf(
  { program, words: [runtime = ''], variables }: AgentProcess,
  { id, host, login }: { id: string; host: Host; login: Environment },
): Promise<string[]> {
  const usual = await host.which(id, login)
  // On Windows the PATH has a batch file, and the process is what that has started.
  if (usual && host.path.sep === '\\') return [id]
  const isPath = /[\\/]/.test(program)
  const own = isPath && !host.path.isAbsolute(program) ? null : await host.which(program, variables ?? login)
  if (!own) return !isPath ? [id] : runtime === program ? [program] : [runtime, program]
  const real = (path: string): Promise<string> => host.realPath(path).catch(() => path)
  // A package's script may replace itself with a program from another package beside it.
  const installation = async (path: string): Promise<string> => (await real(path)).replace(/\/node_modules\/.*/s, '')
  return [usual && (await installation(own)) === (await installation(usual)) ? id : own]
}

/** A script's own name, and not its interpreter's. A process's title may have more words in its first. */
function nameOf({ words: [first = '', second = '-'] }: ProcessCommand, host: Host): string {
  const program = host.path.basename(LAUNCHER.test(first) ? first.replace(/ .*/s, '') : first)
  const isInterpreter = /^((ba|z|da|fi)?sh|node|python[\d.]*)(\.exe)?$/.test(program) && !second.startsWith('-')
  return (isInterpreter ? host.path.basename(second) : program).replace(/\s.*/s, '')
}
