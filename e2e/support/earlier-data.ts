import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { gzipSync } from 'node:zlib'
import Database from 'better-sqlite3'
import { fingerprintOf } from '../../src/main/codex/home/executable.ts'
import { systemHosts } from '../../src/main/hosts/hosts.ts'
import type { CodexHome } from '../../test/support/codex-home.ts'
import { currentCodex } from '../../test/support/codex-versions.ts'
import { indexKeyOf } from '../../test/support/index-key.ts'

/** Files are named after the hash of a path. These are the paths behind each fixture's names. */
const HASHED: Record<string, Record<string, string>> = {
  'data-v1': {
    '24d67f442f9553dbadf4ccca0cca87ba': '@ROOT@/codex',
    cb0a349ac7b00ac6c1b950461726b716: '@ROOT@/work',
    d5df49d21403edfefa0b3a5c4be56a56: '@ROOT@/data/h/f35ce2',
  },
  'data-v2': {
    badfb5aaea4a4f9b72691dde571d09a6: '@ROOT@/codex',
    '2aecbb02d6d81a268119d2b9b9e6c6c5': '@ROOT@/work',
    '534b5974663064b2e93d1b88836cae3d': '@ROOT@/old',
    ea8b2107f6a15c6e85a92a250676022f: '@ROOT@/data/h/fc04a3',
    b289ed4689bb6453320dc34b72fccfe0: '@CODEX@',
  },
}

/** Lays a folder of `e2e/fixtures` out around a home, as if it had been written there. Gives the data folder. */
export async function restoreEarlierData(name: string, home: CodexHome): Promise<string> {
  const fixture = join(import.meta.dirname, '..', 'fixtures', name)
  const root = dirname(home.path)
  const { local } = systemHosts()
  const values: Record<string, string> = {
    ROOT: root,
    HOST: (await local.machine()).host,
    CODEX: currentCodex.executable,
    BUILD: await fingerprintOf(local, currentCodex.executable),
  }
  const packed = (path: string) => gzipSync(databaseOf(readFileSync(join(fixture, path), 'utf8'))).toString('base64')
  const here = (text: string): string =>
    text
      .replace(/[\da-f]{32}/g, (key) => (HASHED[name]?.[key] ? indexKeyOf(here(HASHED[name][key])) : key))
      .replace(/@(ROOT|HOST|CODEX|BUILD)@/g, (_, key: string) => values[key] ?? '')
      .replace(/@PACKED (.+)@/g, (_, path: string) => packed(path))

  for (const entry of readdirSync(fixture, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue
    const source = join(entry.parentPath, entry.name)
    const [target, text] = [join(root, here(relative(fixture, source))), here(readFileSync(source, 'utf8'))]
    mkdirSync(dirname(target), { recursive: true })
    if (target.endsWith('.sql')) writeFileSync(target.slice(0, -4), databaseOf(text))
    else if (target.endsWith('.gz.txt')) writeFileSync(target.slice(0, -4), gzipSync(text))
    else writeFileSync(target, text)
  }
  return join(root, 'data')
}

function databaseOf(sql: string): Buffer {
  const database = new Database().exec(sql)
  const bytes = database.serialize()
  database.close()
  return bytes
}
