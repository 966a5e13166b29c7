import { mkdirSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { expect, it } from 'vitest'
import { openTestRecovery } from '../../support/recovery.ts'
import { tempFolder } from '../../support/temp-folder.ts'

async function locate({ config, env = {}, path = tempFolder(), ...rest }) {
  if (config !== undefined) writeFileSync(join(path, 'config.toml'), config)
  const recovery = await openTestRecovery()
  return recovery.locate({ host: recovery.run.hosts.local, env, path, ...rest })
}

it('prefers -c to the config, the config to the variable, and the variable to the home', async () => {
  const [flag, configured, variable] = ['/flag', '/config', '/variable'].map((path) => resolve(path))
  const env = { CODEX_SQLITE_HOME: ` ${variable} ` }
  const config = `sqlite_home = ${JSON.stringify(configured)}`
  expect((await locate({ env, config, sqliteOverride: flag })).sqliteHome).toBe(flag)
  expect((await locate({ env, config })).sqliteHome).toBe(configured)
  expect((await locate({ env })).sqliteHome).toBe(variable)
  const plain = await locate({ env: { CODEX_SQLITE_HOME: '' } })
  expect(plain.sqliteHome).toBe(plain.path)
})

it.each([
  ['a BOM and CRLF', '\uFEFF# mine\r\nsqlite_home = "db é"\r\n', (home) => join(home, 'db é')],
  ['a literal string and odd spacing', "  sqlite_home\t=  '../up'  # here\n", (home) => join(home, '..', 'up')],
  ['a tilde', 'sqlite_home = "~/db"', () => join(homedir(), 'db')],
  ['the key only inside a table', '[profiles.other]\nsqlite_home = "/no"', (home) => home],
  ['a large integer elsewhere', 'limit = 9223372036854775807\nsqlite_home = "db"', (home) => join(home, 'db')],
])('reads a config with %s', async (_, config, expected) => {
  const home = await locate({ config })
  expect(home).toMatchObject({ sqliteHome: expected(home.path), configProblem: null })
})

it('names the line of a broken config without quoting it, and falls back as Codex does', async () => {
  const home = await locate({ config: 'sqlite_home = "db"\ntoken = sk-secret\n' })
  expect(home.configProblem).toContain(`${join(home.path, 'config.toml')}, line 2`)
  expect(home.configProblem).not.toContain('sk-secret')
  expect(home.sqliteHome).toBe(home.path)
  expect((await locate({ config: 'sqlite_home = 5' })).configProblem).toContain('not a string')
})

it('refuses a huge config unread', async () => {
  const path = tempFolder()
  writeFileSync(join(path, 'config.toml'), '')
  truncateSync(join(path, 'config.toml'), 2 ** 30)
  expect((await locate({ path })).configProblem).toContain('larger than 16 MiB')
})

it('gives one key to every spelling of an index, also before its folder exists', async () => {
  const [path, links] = [tempFolder(), tempFolder()]
  symlinkSync(path, join(links, 'home'))
  const before = await locate({ path: join(links, 'home'), config: 'sqlite_home = "db"' })
  mkdirSync(join(path, 'db'))
  expect((await locate({ path })).key).toBe(before.key)
  expect((await locate({})).key).not.toBe(before.key)
})

it('leaves a default home for Codex to create, and refuses a named one that is missing', async () => {
  const implied = await locate({ path: null })
  expect(implied).toMatchObject({ exists: false, path: join(homedir(), '.codex'), env: {} })
  expect(implied.env).not.toHaveProperty('CODEX_HOME')
  await expect(locate({ path: null, env: { CODEX_HOME: '/no/such' } })).rejects.toMatchObject({
    failure: { kind: 'home-missing' },
  })
})
