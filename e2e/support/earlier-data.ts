import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import Database from 'better-sqlite3'
import { systemHosts } from '../../src/main/hosts/hosts.ts'
import type { CodexHome } from '../../test/support/codex-home.ts'
import { indexKeyOf } from '../../test/support/index-key.ts'

/** Lays a folder of `e2e/fixtures` out around a home, as if it had been written there. Gives the data folder. */
export async function restoreEarlierData(name: string, home: CodexHome): Promise<string> {
  const fixture = join(import.meta.dirname, '..', 'fixtures', name)
  const root = dirname(home.path)
  const { host } = await systemHosts().local.machine()
  const [earlierKey = ''] = readdirSync(join(fixture, 'data', 'stand-bys'))
  const here = (text: string) =>
    text.replaceAll('@ROOT@', root).replaceAll('@HOST@', host).replaceAll(earlierKey, indexKeyOf(home.path))

  for (const entry of readdirSync(fixture, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue
    const source = join(entry.parentPath, entry.name)
    const [target, text] = [join(root, here(relative(fixture, source))), here(readFileSync(source, 'utf8'))]
    mkdirSync(dirname(target), { recursive: true })
    if (target.endsWith('.sql')) new Database(target.slice(0, -4)).exec(text).close()
    else writeFileSync(target, text)
  }
  return join(root, 'data')
}
