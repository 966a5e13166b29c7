import type { Readable } from 'node:stream'
import type * as z from 'zod'

/** The lines of Codex's JSON. `node:readline` also ends a line at U+2028, which a JSON string may hold as it is. */
export function linesOf(input: Readable): AsyncGenerator<string> {
  return splitLines(input.setEncoding('utf8'))
}

/** Throws a RangeError at a line of more than `limit` characters. */
export async function* splitLines(texts: AsyncIterable<string>, limit = Infinity): AsyncGenerator<string> {
  let begun = ''
  for await (const text of texts) {
    const [first = '', ...others] = text.split('\n')
    begun += first
    if (begun.length > limit) throw new RangeError('The line is too long.')
    for (const next of others) {
      yield begun
      begun = next
    }
  }
  if (begun) yield begun
}

/** Undefined if the text is not JSON, or does not fit the schema. */
export function parseJson<T>(text: string, schema: z.ZodType<T>): T | undefined {
  try {
    return schema.safeParse(JSON.parse(text)).data
  } catch {
    return undefined
  }
}
