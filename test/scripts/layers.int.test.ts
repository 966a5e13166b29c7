import { copyFileSync, globSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { run } from '../support/child.ts'
import { tempFolder } from '../support/temp-folder.ts'

const root = join(import.meta.dirname, '../..')

const ALLOWED = {
  'main/desktop/a.ts': 'electron',
  'main/sqlite/read-only-database.ts': 'better-sqlite3',
  'main/agents/a.ts': '../codex/x.ts',
  'main/hosts/wsl/a.ts': '../x.ts',
  'main/app/adapters.ts': '../agents/codex/x.ts',
  'cli/a.ts': '../main/workspaces/x.ts',
  'renderer/panes/a.ts': '../../shared/x.ts',
}
const FORBIDDEN = {
  'cli/b.ts': 'electron',
  'cli/c.ts': '../main/desktop/x.ts',
  'main/app/b.ts': 'electron',
  'main/app/c.ts': '../agents/codex/x.ts',
  'main/codex/b.ts': 'better-sqlite3',
  'main/codex/c.ts': '../panes/x.ts',
  'main/conversations/b.ts': '../codex/x.ts',
  'main/panes/b.ts': '../tasks/x.ts',
  'main/panes/c.ts': '../../shared/codex/x.ts',
  'main/panes/d.ts': '../codex/x.ts',
  'main/workspaces/b.ts': '../codex/x.ts',
  'renderer/b.ts': '../main/panes/x.ts',
  'renderer/c.ts': 'zod',
  'renderer/terminal/b.ts': '../codex/x.ts',
  'shared/b.ts': 'node:fs',
}

function lintedFolder(): string {
  const cwd = tempFolder()
  copyFileSync(join(root, 'oxlint.config.ts'), join(cwd, 'oxlint.config.ts'))
  symlinkSync(join(root, 'node_modules'), join(cwd, 'node_modules'), 'junction')
  return cwd
}

async function lint(cwd: string): Promise<string> {
  return (await run(process.execPath, ['node_modules/oxlint/bin/oxlint', '--format=unix', 'src'], { cwd })).stdout
}

test('the linter lets imports point one way only', async () => {
  const cwd = lintedFolder()
  for (const [file, imported] of Object.entries({ ...ALLOWED, ...FORBIDDEN })) {
    mkdirSync(dirname(join(cwd, 'src', file)), { recursive: true })
    writeFileSync(join(cwd, 'src', file), `export { x } from '${imported}'\n`)
  }
  expect((await lint(cwd)).match(/(?<=^src\/)[^:]+/gm).toSorted()).toEqual(Object.keys(FORBIDDEN))
})

test('the linter finds a promise that nobody handles', async () => {
  const cwd = lintedFolder()
  mkdirSync(join(cwd, 'src'))
  writeFileSync(join(cwd, 'src', 'a.ts'), 'export const later = async () => 1\nlater()\n')
  expect(await lint(cwd)).toContain('no-floating-promises')
})

test('the linter finds a circle of imports, even of types', async () => {
  const cwd = lintedFolder()
  mkdirSync(join(cwd, 'src'))
  writeFileSync(join(cwd, 'src', 'a.ts'), "import type { B } from './b.ts'\nexport type A = B[]\n")
  writeFileSync(join(cwd, 'src', 'b.ts'), "import type { A } from './a.ts'\nexport type B = { a: A }\n")
  expect(await lint(cwd)).toContain('no-cycle')
})

test('panes, tasks, workspaces and terminals do not name Codex, but for a migration', () => {
  const folders = 'src/{main/{panes,process,tasks,workspaces},renderer/terminal,shared/terminal}/**/*.{ts,tsx}'
  const files = globSync([folders, 'src/shared/panes.ts'], { cwd: root })
  expect(files.length).toBeGreaterThan(100)
  const naming = files.filter((file) => /codex/i.test(readFileSync(join(root, file), 'utf8')))
  expect(naming.map((file) => basename(file))).toEqual(['saved-workbench.ts'])
})
