// Changes one value in a file of another program's settings, and no other byte.
import { mkdir, open, readFile, writeFile } from 'node:fs/promises'
import { dirname } from 'node:path'
import { type Node, parseTree } from 'jsonc-parser'
import { nullIfMissing } from '../../shared/errors.ts'
import { parseTyped } from './typed-json.ts'

/** One character for each byte, so that bytes which are not UTF-8 come back as they were. */
const BYTES = 'latin1'
const BYTE_ORDER_MARK = /^\xef\xbb\xbf/

/** What a file of JSON with comments holds. A missing one is empty. Throws at a syntax error. */
export async function readJsonFile(path: string): Promise<unknown> {
  return valueIn((await readFile(path, BYTES).catch(nullIfMissing)) ?? '')
}

/**
 * Writes in place, so that links, the owner and the mode stay. The file is first made long enough with spaces, so a full
 * disk leaves it whole.
 */
export async function setInJsonFile(path: string, keys: string[], value: unknown): Promise<void> {
  const file = await open(path, 'r+').catch(nullIfMissing)
  if (!file) {
    await mkdir(dirname(path), { recursive: true })
    return writeFile(path, withValue('', keys, value), BYTES)
  }
  try {
    const before = await file.readFile(BYTES)
    const after = withValue(before, keys, value)
    const padded = after.padEnd(before.length)
    await writeAt(' '.repeat(padded.length - before.length), before.length).catch(async (error: unknown) => {
      await file.truncate(before.length)
      throw error
    })
    await writeAt(padded, 0)
    await file.truncate(after.length)
    await file.sync()
  } finally {
    await file.close()
  }

  async function writeAt(text: string, position: number): Promise<void> {
    for (let done = 0; file && done < text.length;)
      done += (await file.write(text.slice(done), position + done, BYTES)).bytesWritten
  }
}

function valueIn(text: string): unknown {
  const { json, syntaxError } = parseTyped(text.replace(BYTE_ORDER_MARK, ''))
  if (syntaxError) throw new Error(syntaxError)
  return json
}

/** The library's own `modify` formats the lines around a change anew. */
function withValue(text: string, keys: string[], value: unknown): string {
  valueIn(text)
  const lineEnd = /\r?\n/.exec(text)?.[0] ?? '\n'
  const nested = (rest: string[]): unknown => rest.reduceRight((inner, key) => ({ [key]: inner }), value)
  const root = parseTree(text.replace(BYTE_ORDER_MARK, '   '), [], { allowTrailingComma: true })
  if (!root)
    return `${text}${/[^\n]$/.test(text.replace(BYTE_ORDER_MARK, '')) ? lineEnd : ''}${JSON.stringify(nested(keys))}${lineEnd}`
  if (root.type !== 'object') throw new Error('It does not hold a JSON object.')

  function edit(node: Node, [key, ...rest]: string[]): string {
    const { offset, length, children = [] } = node
    if (key === undefined || node.type !== 'object') {
      const replacement = nested(key === undefined ? [] : [key, ...rest])
      return text.slice(0, offset) + JSON.stringify(replacement) + text.slice(offset + length)
    }
    // Of two keys with one name, the last counts.
    const existing = children.findLast((property) => property.children?.[0]?.value === key)?.children?.[1]
    if (existing) return edit(existing, rest)
    const property = `${JSON.stringify(key)}: ${JSON.stringify(nested(rest))}`
    if (children.length === 0) return text.slice(0, offset + 1) + property + text.slice(offset + 1)
    // It goes first, above any comment on the first key, so that no line of the user's needs a comma.
    const [, opening, indent] = /^(\{[ \t]*(?:\/\/.*)?\r?\n)([ \t]*)/.exec(text.slice(offset)) ?? []
    const at = offset + (opening?.length ?? 1)
    return text.slice(0, at) + (opening ? `${indent}${property},${lineEnd}` : `${property}, `) + text.slice(at)
  }
  return edit(root, keys)
}
