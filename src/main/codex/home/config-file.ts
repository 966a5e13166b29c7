import { readFile, stat } from 'node:fs/promises'
import { parse, TomlError, type TomlTable } from 'smol-toml'
import { codeOf, messageOf } from '../../../shared/errors.ts'
import type { Host } from '../../hosts/host.ts'
import { lineOfKey } from './config-lines.ts'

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
