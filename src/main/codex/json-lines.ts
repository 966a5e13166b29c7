import type { Readable } from 'node:stream'

/** The lines of Codex's JSON. `node:readline` also ends a line at U+2028, which a JSON string may hold as it is. */
export async function* linesOf(input: Readable): AsyncGenerator<string> {
  let begun = ''
  for await (const text of input.setEncoding('utf8') as AsyncIterable<string>) {
    const [first = '', ...others] = text.split('\n')
    begun += first
    for (const next of others) {
      yield begun
      begun = next
    }
  }
  if (begun) yield begun
}
