// JSON as people type it, with comments and trailing commas.
import { isDeepStrictEqual } from 'node:util'
import { applyEdits, modify, parse, type ParseError, printParseErrorCode } from 'jsonc-parser'
import { storedFileWords as words } from '../../shared/words/stored-files.ts'
import { isObject, type JsonObject } from './format.ts'

/** Parses as much as it can of JSONC, and returns its first error. */
export function parseTyped(text: string): { json: unknown; syntaxError: string | null } {
  const errors: ParseError[] = []
  const json: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true })
  const [first] = errors
  return first ? { json, syntaxError: describe(text, first) } : { json: json ?? {}, syntaxError: null }
}

/** Where a text first departs from strict JSON. */
export function firstSyntaxError(text: string): string | undefined {
  const errors: ParseError[] = []
  parse(text, errors, { disallowComments: true })
  return errors[0] && describe(text, errors[0])
}

function describe(text: string, { offset, error }: ParseError): string {
  return words.syntaxError(text.slice(0, offset).split('\n').length, printParseErrorCode(error))
}

/** Sets top-level keys, and leaves the rest of the text as it was typed, also what is the same inside an object. */
export function editTyped(text: string, changes: JsonObject): string {
  const options = { formattingOptions: { insertSpaces: true, tabSize: 2 } }
  const set = (path: string[], before: unknown, value: unknown): void => {
    if (isObject(before) && isObject(value) && Object.keys(value).length > 0)
      for (const key of Object.keys({ ...before, ...value })) set([...path, key], before[key], value[key])
    else if (!isDeepStrictEqual(before, value)) text = applyEdits(text, modify(text, path, value, options))
  }
  const { json } = parseTyped(text)
  for (const [key, value] of Object.entries(changes)) set([key], isObject(json) ? json[key] : undefined, value)
  return text
}
