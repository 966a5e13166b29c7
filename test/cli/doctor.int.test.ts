import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { expect, it } from 'vitest'
import { checkHome } from '../../src/main/codex/doctor/check-home.ts'
import { homeFingerprint } from '../../src/main/codex/doctor/monitor/home-fingerprint.ts'
import { codexHome } from '../support/codex-home.ts'
import { backfillRow, threadCount, writeIndex } from '../support/codex-index.ts'
import { currentCodex } from '../support/codex-versions.ts'
import { writeConversations } from '../support/conversations.ts'
import { locateIn, openTestRecovery, watchedCodex } from '../support/recovery.ts'
import { tender, tenderEnv } from '../support/tender.ts'
import { makeReady, wedge } from '../support/wedge.ts'

it('reports a wedge as one finding, opens no Codex on the index, and sees it through with --fix', async () => {
  const home = codexHome({ conversations: 4 })
  await wedge(home, { leaseSecondsLeft: 0 })
  const codex = watchedCodex()
  const env = tenderEnv(home, { TENDER_CODEX: codex.executable })
  const before = backfillRow(home)
  const { code, stdout } = await tender(['doctor', '--json'], env)
  const words = { summary: expect.stringContaining('unfinished'), advice: expect.stringContaining('safe') }
  const finding = {
    kind: 'index-not-ready',
    severity: 'error',
    count: 1,
    paths: [home.database],
    fixable: true,
    command: null,
  }
  expect([code, JSON.parse(stdout)]).toEqual([1, { home: home.path, findings: [{ ...finding, ...words }] }])
  expect([backfillRow(home), codex.starts().sort()]).toEqual([before, ['--version', 'features list', 'login status']])

  expect(await tender(['doctor', '--fix'], env)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('nothing wrong'),
  })
  expect(threadCount(home)).toBe(4)
})

it('status shows what is missing and starts nothing, and recover adds it to a ready index', async () => {
  const home = codexHome({ conversations: 1 })
  await makeReady(home)
  writeConversations(home.path, { count: 5, first: 9, cwd: home.project })
  writeIndex(home, 'UPDATE threads SET cwd = ?, title = ?', '/gone', 'A title\x1b]0;that is an escape\x07')
  const codex = watchedCodex()
  const env = tenderEnv(home, { TENDER_CODEX: codex.executable })
  const { code, stdout } = await tender(['status', '--home', home.path], env)
  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(/has a problem[^]*5 conversations[^]*and 2 more[^]*A title/),
  ])
  expect(stdout).toContain(`tender doctor --fix --home ${home.path}`)
  expect([stdout.includes('\x1b'), codex.starts(), readdirSync(env.TENDER_DATA_DIR!)]).toEqual([false, [], []])

  const recovered = { code: 0, stdout: expect.stringContaining('is ready'), stderr: expect.stringContaining('Added 5') }
  expect(await tender(['recover'], env)).toMatchObject(recovered)
  expect(threadCount(home)).toBe(6)
})

it('finds nothing in a home that Codex has yet to create, and does not create it', async () => {
  const env = tenderEnv(codexHome(), { CODEX_HOME: '' })
  expect(await tender(['doctor'], env)).toMatchObject({ code: 0, stdout: expect.stringContaining('nothing wrong') })
  expect(readdirSync(env.HOME!)).toEqual([])
})

it("a home's fingerprint changes with its conversations and its config, and not with a check", async () => {
  const fixture = codexHome({ conversations: 2 })
  await makeReady(fixture)
  const recovery = await openTestRecovery({ executable: currentCodex.binary })
  const home = await locateIn(recovery, fixture)
  const seen = new Set([await homeFingerprint(home)])
  await checkHome(recovery, home, { depth: 'full' })
  expect(seen.add(await homeFingerprint(home)).size).toBe(1)
  rmSync(fixture.conversations[0]!.path)
  expect(seen.add(await homeFingerprint(home)).size).toBe(2)
  rmSync(join(home.path, 'config.toml'))
  expect(seen.add(await homeFingerprint(home)).size).toBe(3)
})

it('finds nothing wrong with an index that is locked for a moment', async () => {
  const fixture = codexHome({ conversations: 2 })
  await makeReady(fixture)
  const recovery = await openTestRecovery()
  const home = await locateIn(recovery, fixture)
  const holder = new Database(fixture.database).exec('PRAGMA journal_mode = DELETE; BEGIN EXCLUSIVE')
  const inspect = (folder) => home.reader.inspect(folder).finally(() => holder.close())
  expect(await checkHome(recovery, { ...home, reader: { ...home.reader, inspect } }, { depth: 'cheap' })).toEqual([])
})

it("says what it could not check when the stand-bys' records cannot be read", async () => {
  const home = codexHome({ conversations: 1 })
  await makeReady(home)
  const env = tenderEnv(home, { TENDER_CODEX: currentCodex.binary })
  const { key } = await locateIn(await openTestRecovery(), home)
  mkdirSync(join(env.TENDER_DATA_DIR, 'stand-bys'), { recursive: true })
  writeFileSync(join(env.TENDER_DATA_DIR, 'stand-bys', key), '')
  expect((await tender(['doctor'], env)).stdout).toContain('unchecked')
})

it('says that the sign-in is unchecked if Codex does not know the command that checks it', async () => {
  const codex = watchedCodex(currentCodex, "if (args[0] === 'login') args[1] = 'no-such-command'")
  const { stdout } = await tender(['doctor', '--json'], tenderEnv(codexHome(), { TENDER_CODEX: codex.executable }))
  expect(JSON.parse(stdout).findings).toMatchObject([
    { kind: 'unchecked', summary: expect.stringContaining('sign-in') },
  ])
})
