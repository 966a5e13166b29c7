import type * as z from 'zod'

export type JsonObject = Record<string, unknown>

/** One kind of Tender's own JSON files. Its `version` key is added on writing, and taken off on reading. */
export interface Format<T> {
  /** Describes the current version. */
  schema: z.ZodType<T>
  /** The first turns version 1 into version 2, and so on. A released one is never changed. */
  migrations?: ((earlier: JsonObject) => JsonObject)[]
  /** Later versions may only add keys, so a file from a newer Tender is read like any other. */
  frozen?: boolean
  /** People edit it. It may have comments and trailing commas, and need not state its version. */
  typed?: boolean
}

export function currentVersion({ migrations = [] }: Format<unknown>): number {
  return migrations.length + 1
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** Throws if the file does not say. */
export function versionOf({ version }: JsonObject, { typed }: Format<unknown>): number {
  if (typeof version === 'number' && Number.isInteger(version) && version >= 1) return version
  if (typed) return 1
  throw new Error('It has no version.')
}

/** Brings a file's contents to the current version. Those of a newer Tender keep their version, to be written back. */
export function migrate(json: JsonObject, format: Format<unknown>): JsonObject {
  const version = versionOf(json, format)
  if (version > currentVersion(format)) return json
  const { version: _, ...contents } = json
  return (format.migrations ?? []).slice(version - 1).reduce((earlier, step) => step(earlier), contents)
}
