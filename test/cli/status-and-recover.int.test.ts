import { appendFileSync, mkdirSync, readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { describe, expect, it } from 'vitest'
import { codexHome } from '../support/codex-home.ts'
import { ageLease, backfillRow, threadCount } from '../support/codex-index.ts'
import { currentCodex } from '../support/codex-versions.ts'
import { locateIn, openTestRecovery, watchedCodex } from '../support/recovery.ts'
import { startTender, tender, tenderEnv } from '../support/tender.ts'
import { until } from '../support/until.ts'
import { makeReady, wedge } from '../support/wedge.ts'

async function statusOf(env, ...args) {
  const { code, stdout } = await tender(['status', '--json', ...args], env)
  return { code, ...JSON.parse(stdout) }
}

it('reports a wedge, the supervisor at work and the recovery, to the contract', async () => {
  const home = codexHome({ conversations: 210, name: 'Codex дом 2' })
  await wedge(home)
  const env = tenderEnv(home, { CODEX_HOME: '' })
  const at = ['--home', home.path]
  expect(await statusOf(env, ...at)).toMatchObject({
    code: 1,
    home: home.path,
    sqliteHome: home.path,
    database: home.database,
    state: 'leased',
    leaseExpiresAt: new Date((backfillRow(home).updated_at + 900) * 1000).toISOString().replace('.000', ''),
    progress: { filesDone: 200, filesTotal: 210, bytesDone: expect.any(Number), bytesTotal: expect.any(Number) },
    supervisor: null,
    advice: expect.stringMatching(/Your conversations are safe.*takeover in 15 min.*tender recover/),
  })
  expect(readdirSync(env.TENDER_DATA_DIR)).toEqual([])

  const recovering = startTender(['recover', '--json', ...at], env)
  await until(() => recovering.output.stdout.includes('"event":"waiting"'))
  expect((await statusOf(env, ...at)).supervisor).toEqual({
    host: expect.any(String),
    pid: recovering.pid,
    liveness: 'alive',
  })
  ageLease(home, 0)
  const { code, stdout } = await recovering.ended
  const events = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).event)
  expect([code, [...new Set(events)]]).toEqual([0, ['waiting', 'claiming', 'ready']])
  expect(threadCount(home)).toBe(210)
  expect(await statusOf(env, ...at)).toMatchObject({
    code: 0,
    state: 'ready',
    leaseExpiresAt: null,
    progress: null,
    supervisor: null,
  })
})

describe('bad input names its cause', () => {
  it.each([
    [['status', '--home', '/no/such home'], `${resolve('/no/such home')} does not exist`],
    [['recover', '--home', '/no/such home'], `${resolve('/no/such home')} does not exist`],
    [['status', '--home', process.execPath], 'is not a folder'],
    [['status', '--home', ''], 'It is empty'],
    [['status', '--loud'], "unknown option '--loud'"],
    [['stauts'], 'Did you mean status?'],
    [['open', '--remote-debugging-port=many'], 'A port is a number'],
  ])('%j exits with 2', async (args, cause) => {
    expect(await tender(args, tenderEnv(codexHome()))).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining(cause),
    })
  })

  it('a broken config, and the home is recovered all the same', async () => {
    const home = codexHome({ conversations: 2 })
    appendFileSync(join(home.path, 'config.toml'), '= oops\n')
    const env = tenderEnv(home)
    expect((await statusOf(env)).advice).toMatch(/config\.toml, line \d+/)
    expect(await tender(['recover'], env)).toMatchObject({
      code: 0,
      stderr: expect.stringMatching(/config\.toml, line \d+/),
    })
    expect(threadCount(home)).toBe(2)
  })

  it('a garbage database, which stays until --rebuild', async () => {
    const home = codexHome({ conversations: 2 })
    writeFileSync(home.database, 'garbage '.repeat(500))
    const env = tenderEnv(home)
    expect(await statusOf(env)).toMatchObject({
      code: 1,
      state: 'damaged',
      advice: expect.stringContaining('--rebuild'),
    })
    expect(await tender(['recover'], env)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('file is not a database'),
    })
    expect(readFileSync(home.database, 'utf8')).toBe('garbage '.repeat(500))
    expect(await tender(['recover', '--rebuild'], env)).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('db-backups'),
    })
  })

  it('a Codex that is missing', async () => {
    const { code, stderr } = await tender(['recover'], tenderEnv(codexHome(), { TENDER_CODEX: '/no/codex' }))
    expect([code, stderr]).toEqual([
      1,
      expect.stringMatching(/npm install -g @openai\/codex[^]*TENDER_CODEX names \/no\/codex/),
    ])
  })

  it('a full disk, and status then gives the same advice', async () => {
    const home = codexHome({ conversations: 2 })
    const full = watchedCodex(
      currentCodex,
      "console.error('Error: (code: 13) database or disk is full'); process.exit(1)",
    )
    const env = tenderEnv(home, { TENDER_CODEX: full.executable })
    expect(await tender(['recover'], env)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('Free some space'),
    })
    expect(full.starts()).toHaveLength(1)
    expect(await statusOf(env)).toMatchObject({
      failure: 'disk-full',
      advice: expect.stringContaining('Free some space'),
    })

    await wedge(home)
    expect(await statusOf(env)).toMatchObject({ state: 'leased', failure: null })
  })

  it('a log database of several gigabytes', async () => {
    const home = codexHome()
    await makeReady(home)
    const logs = join(home.path, 'logs_99.sqlite')
    writeFileSync(logs, '')
    truncateSync(logs, 5e9)
    expect(await statusOf(tenderEnv(home))).toMatchObject({
      failure: 'log-database',
      advice: expect.stringContaining(logs),
    })
  })
})

it("shows another host's lock, and takes it only on the user's word", async () => {
  const home = codexHome()
  const env = tenderEnv(home)
  const recovery = await openTestRecovery()
  const lock = join(env.TENDER_DATA_DIR, 'locks', `index-${(await locateIn(recovery, home)).key}`)
  mkdirSync(lock, { recursive: true })
  const owner = { ...recovery.run.children.self, host: 'elsewhere', hostname: 'laptop' }
  writeFileSync(join(lock, '1'), JSON.stringify({ version: 1, owner }))
  expect(await statusOf(env)).toMatchObject({
    supervisor: { host: 'laptop', liveness: 'unknown' },
    advice: expect.stringContaining('--release-lock'),
  })

  const following = startTender(['recover'], env)
  await until(() => following.output.stderr.includes('another host, laptop'))
  expect(backfillRow(home)).toBeUndefined()
  expect((await tender(['recover', '--release-lock'], env)).code).toBe(0)
  expect((await following.ended).code).toBe(0)
})

it('advises commands for the home that --home names, and not for the usual one', async () => {
  const home = codexHome({ name: 'at work' })
  writeFileSync(home.database, 'This is no database. '.repeat(100))
  const env = tenderEnv(codexHome())
  const { stderr } = await tender(['recover', '--home', home.path], env)
  for (const said of [stderr, (await statusOf(env, '--home', home.path)).advice])
    expect(said).toContain(`tender recover --rebuild --home '${home.path}'`)
})
