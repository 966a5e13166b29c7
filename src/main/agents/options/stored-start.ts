// What is stored of the way in which an agent was started.
import * as z from 'zod'
import { OMISSION_CAUSES, type Omission } from '../../../shared/panes.ts'
import type { Environment, Host } from '../../hosts/host.ts'
import { overlay } from '../../hosts/variables.ts'
import { isSecretName, mayHoldSecret } from '../../storage/secrets.ts'
import { type Argument, isIn, parseArguments, type StartSyntax, valuesOf } from './start-syntax.ts'

export const storedStartSchema = z.object({
  arguments: z.array(z.string()).default([]),
  /** Null unsets one. */
  variables: z.record(z.string(), z.string().nullable()).default({}),
  /** What the agent had as well, by name. */
  omitted: z.array(z.object({ name: z.string(), cause: z.enum(OMISSION_CAUSES) })).default([]),
})

export type StoredStart = z.infer<typeof storedStartSchema>
export type Variables = StoredStart['variables']

/** The arguments for a later start of the same agent: no first prompt, and nothing that chooses a conversation. */
export function repeatableArguments(args: string[], syntax: StartSyntax): Omit<StoredStart, 'variables'> {
  return select(parseArguments(args, syntax), () => false)
}

/** The same without secrets, and the variables that are known to choose something and to hold none. */
export function storableStart(args: string[], variables: Variables, syntax: StartSyntax): StoredStart {
  const isSecret = (argument: Argument): boolean => holdsSecret(argument, syntax)
  const stored: StoredStart = { ...select(parseArguments(args, syntax), isSecret), variables: {} }
  for (const [name, value] of Object.entries(variables)) {
    const isHarmless = value === null || (syntax.variables.test(name) && !isSecretName(name) && !mayHoldSecret(value))
    if (isHarmless || name === syntax.account?.variable) stored.variables[name] = value
    else stored.omitted.push({ name, cause: 'secret' })
  }
  return stored
}

/** The values of the arguments that `storableStart` leaves out as secrets. */
export function secretValuesIn(args: string[], syntax: StartSyntax): string[] {
  return parseArguments(args, syntax).flatMap((argument) => (holdsSecret(argument, syntax) ? valuesOf(argument) : []))
}

export function withVariables(host: Host, env: Environment, variables: Variables): Environment {
  const set = Object.entries(variables).flatMap(([name, value]) => (value === null ? [] : [[name, value] as const]))
  const kept = Object.entries(env).filter(([name]) => variables[name] !== null)
  return overlay(host, Object.fromEntries(kept), Object.fromEntries(set))
}

function select(parsed: Argument[], isSecret: (argument: Argument) => boolean): Omit<StoredStart, 'variables'> {
  const [kept, omitted]: [string[], Omission[]] = [[], []]
  for (const argument of parsed) {
    const name = shownName(argument)
    if (argument.role === 'unclear') omitted.push({ name, cause: 'unclear' })
    else if (argument.role !== 'kept') continue
    else if (isSecret(argument)) omitted.push({ name, cause: 'secret' })
    else kept.push(...argument.words)
  }
  return { arguments: kept, omitted }
}

function holdsSecret(argument: Argument, syntax: StartSyntax): boolean {
  const [{ name, role }, values] = [argument, valuesOf(argument)]
  const isNamedSo = name !== null && (isSecretName(name) || isIn(syntax.secrets, name))
  return (role === 'kept' || role === 'unclear') && values.length > 0 && (isNamedSo || values.some(mayHoldSecret))
}

/** One option may be given many times, as `-c` is, so the name of its setting is shown too. */
function shownName({ name, words }: Argument): string {
  if (name === null || mayHoldSecret(name)) return 'an argument'
  const setting = /^([\w.-]{1,80})=[^=]/.exec(words[1] ?? '')?.[1]
  return setting && !mayHoldSecret(setting) ? `${name} ${setting}` : name
}
