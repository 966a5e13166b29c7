import { readFile, stat } from 'node:fs/promises'
import { parse, TomlError, type TomlTable } from 'smol-toml'
import { codeOf, messageOf } from '../../../shared/errors.ts'
import type { Host } from '../../hosts/host.ts'

/** Thousands of times a real config. Anything larger is refused unread. */
const CONFIG_LIMIT_BYTES = 16 * 1024 * 1024

/** One source of Codex's settings. One that is missing or broken has no settings. */
export interface ConfigLayer {
  file: string
  settings: TomlTable
  /** As it is written. */
  sqliteHome: string | null
  /** The folder from which a relative `sqliteHome` counts. */
  base: string
  /** Names the file, and the line if there is one. */
  problem: string | null
}

export function readConfigFile(host: Host, file: string): Promise<ConfigLayer> {
  return readLayer(file, host.path.dirname(file), async () => {
    const path = host.outsidePath(file)
    if ((await stat(path)).size > CONFIG_LIMIT_BYTES) throw new Error('it is larger than 16 MiB')
    return readFile(path)
  })
}

export async function readLayer(file: string, base: string, read: () => Promise<Uint8Array>): Promise<ConfigLayer> {
  const empty = { file, base, settings: {}, sqliteHome: null, problem: null }
  try {
    const text = new TextDecoder().decode(await read())
    const settings = parse(text, { integersAsBigInt: 'asNeeded' })
    const { sqlite_home: sqliteHome = null } = settings
    if (sqliteHome !== null && typeof sqliteHome !== 'string')
      return { ...empty, problem: `${file}, line ${lineOfKey(text, 'sqlite_home') ?? 1}: sqlite_home is not a string` }
    return { ...empty, settings, sqliteHome }
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return empty
    // The rest of a TOML error quotes the file, which may hold a secret.
    const [summary] = messageOf(error).split('\n')
    return { ...empty, problem: `${file}${error instanceof TomlError ? `, line ${error.line}` : ''}: ${summary}` }
  }
}

/** The line of a TOML text that sets a dotted key, or else the only one that has its last part as a word. */
export function lineOfKey(text: string, key: string): number | null {
  const lines = text.split('\n')
  const plain = (name: string): string => name.replace(/["'\s]/g, '')
  let table = ''
  for (const [at, line] of lines.entries()) {
    const header = /^\s*\[+([^\]=,]+)\]+\s*(#|$)/.exec(line)?.[1]
    if (header) table = `${plain(header)}.`
    const name = header ? plain(header) : line.includes('=') && table + plain(line.slice(0, line.indexOf('=')))
    if (name === plain(key)) return at + 1
  }
  const word = key.split('.').at(-1) ?? ''
  const wordsIn = (line: string): string[] => line.replace(/#.*/, '').split(/[^\w-]/)
  const matches = lines.flatMap((line, at) => (wordsIn(line).includes(word) ? at + 1 : []))
  return matches.length === 1 ? (matches[0] ?? null) : null
}
