import { copyFileSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { run } from '../support/child.ts'
import { tempFolder } from '../support/temp-folder.ts'

const root = join(import.meta.dirname, '../..')

const ALLOWED = {
  'main/desktop/a.ts': 'electron',
  'main/codex/read-only-database.ts': 'better-sqlite3',
  'main/recovery/a.ts': '../codex/x.ts',
  'main/hosts/wsl/a.ts': '../x.ts',
  'cli/a.ts': '../main/workspaces/x.ts',
  'renderer/panes/a.ts': '../../shared/x.ts',
}
const FORBIDDEN = {
  'cli/b.ts': 'electron',
  'cli/c.ts': '../main/desktop/x.ts',
  'main/codex/b.ts': 'better-sqlite3',
  'main/codex/c.ts': '../recovery/x.ts',
  'main/panes/b.ts': '../tasks/x.ts',
  'renderer/b.ts': '../main/panes/x.ts',
  'shared/b.ts': 'node:fs',
}

test('the linter lets imports point one way only', async () => {
  const cwd = tempFolder()
  copyFileSync(join(root, 'oxlint.config.ts'), join(cwd, 'oxlint.config.ts'))
  symlinkSync(join(root, 'node_modules'), join(cwd, 'node_modules'), 'junction')
  for (const [file, imported] of Object.entries({ ...ALLOWED, ...FORBIDDEN })) {
    mkdirSync(dirname(join(cwd, 'src', file)), { recursive: true })
    writeFileSync(join(cwd, 'src', file), `export { x } from '${imported}'\n`)
  }
  const { stdout } = await run(process.execPath, ['node_modules/oxlint/bin/oxlint', '--format=unix', 'src'], { cwd })
  expect(stdout.match(/(?<=^src\/)[^:]+/gm).toSorted()).toEqual(Object.keys(FORBIDDEN))
})
