// Says what is wrong in a JSON file by key and line. It never quotes a value, which may be a secret.
import { type JSONPath, visit } from 'jsonc-parser'
import * as z from 'zod'
import { storedFileWords as words } from '../../shared/words/stored-files.ts'
import { firstSyntaxError } from './typed-json.ts'

/** `JSON.parse`, whose own errors quote the text. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    throw new Error(firstSyntaxError(text) ?? 'It is not JSON.')
  }
}

/** Describes what a schema has rejected in the contents of `text`. */
export function problemsIn(text: string): (issue: z.core.$ZodIssue) => string {
  let lines: Map<string, number> | undefined
  return ({ code, path, message }) => {
    lines ??= linesOfValues(text)
    const lineAt = (at: PropertyKey[]): number | undefined => lines?.get(JSON.stringify(at))
    const around = path.slice(0, -1)
    // A rejected key is as likely to hold a secret, as in `"NAME=value": ""`.
    const name = z.core.toDotPath(code === 'invalid_key' ? around : path)
    const isMissing = lineAt(path) === undefined && message.endsWith('undefined')
    return words.badValue(name, lineAt(path) ?? lineAt(around), isMissing ? null : message)
  }
}

/** The line on which each value begins, by its path. */
function linesOfValues(text: string): Map<string, number> {
  const lines = new Map<string, number>()
  const note = (_offset: number, _length: number, line: number, _column: number, path: () => JSONPath): void =>
    void lines.set(JSON.stringify(path()), line + 1)
  visit(text, { onObjectBegin: note, onArrayBegin: note, onLiteralValue: (_value, ...place) => note(...place) })
  return lines
}
