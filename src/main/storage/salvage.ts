import type * as z from 'zod'
import { isObject, type JsonObject } from './format.ts'

type Path = PropertyKey[]

export interface Salvaged<T> {
  value: T
  /** The contents without the values that were left out, and with the keys that the schema does not know. */
  json: JsonObject
  /** One sentence for each value that was left out. */
  problems: string[]
}

/**
 * Parses contents that may have bad values, by leaving each one out. A default then takes its place. Where there is
 * none, the smallest thing around it that can be spared goes, such as one profile. Throws if that is everything.
 */
export function salvage<T>(
  contents: JsonObject,
  schema: z.ZodType<T>,
  describe: (issue: z.core.$ZodIssue) => string,
): Salvaged<T> {
  let json = contents
  const problems: string[] = []
  for (let round = 0; ; round++) {
    const parsed = schema.safeParse(json)
    if (parsed.success) return { value: parsed.data, json, problems }
    const leftOut = new Set<string>()
    for (const issue of parsed.error.issues) {
      const { path } = issue
      const value = valueAt(json, path)
      // After the first round, what is missing has been left out here, and was named then.
      if (round === 0 || value !== undefined) problems.push(describe(issue))
      const spared = partToLeaveOut(json, path)
      if (spared.length === 0) throw parsed.error
      leftOut.add(JSON.stringify(spared))
    }
    json = without(json, [], leftOut) as JsonObject
  }
}

function partToLeaveOut(json: JsonObject, path: Path): Path {
  if (path.length === 0) return path
  const around = path.slice(0, -1)
  const parent = valueAt(json, around)
  // A list of plain values is one value: a command without one of its arguments would be another command.
  const isInPlainList = Array.isArray(parent) && !parent.some((item, at) => at !== path.at(-1) && isObject(item))
  return isInPlainList || valueAt(json, path) === undefined ? partToLeaveOut(json, around) : path
}

function valueAt(json: unknown, path: Path): unknown {
  return path.reduce((value, key) => (typeof value === 'object' && value ? Reflect.get(value, key) : undefined), json)
}

function without(value: unknown, path: Path, leftOut: Set<string>): unknown {
  const kept = <Key extends PropertyKey>(entries: [Key, unknown][]): [Key, unknown][] =>
    entries
      .filter(([key]) => !leftOut.has(JSON.stringify([...path, key])))
      .map(([key, inner]) => [key, without(inner, [...path, key], leftOut)])
  if (Array.isArray(value)) return kept([...value.entries()]).map(([, item]) => item)
  return isObject(value) ? Object.fromEntries(kept(Object.entries(value))) : value
}

/**
 * Adds to `next` the keys that a file has and its schema does not know, at any depth. `known` is what the schema made
 * of `stored`. The items of a list are matched by their `id`.
 */
export function withUnknownKeys(next: unknown, stored: unknown, known: unknown): unknown {
  if (Array.isArray(next) && Array.isArray(stored) && Array.isArray(known)) {
    const [storedById, knownById] = [byId(stored), byId(known)]
    return next.map((item: unknown) =>
      isObject(item) ? withUnknownKeys(item, storedById.get(item.id), knownById.get(item.id)) : item,
    )
  }
  if (!isObject(next) || !isObject(stored) || !isObject(known)) return next
  return Object.fromEntries([
    ...Object.entries(next).map(([key, value]) => [key, withUnknownKeys(value, stored[key], known[key])]),
    ...Object.entries(stored).filter(([key]) => !Object.hasOwn(known, key) && !Object.hasOwn(next, key)),
  ])
}

function byId(items: unknown[]): Map<unknown, unknown> {
  return new Map(items.flatMap((item) => (isObject(item) && item.id !== undefined ? [[item.id, item]] : [])))
}
