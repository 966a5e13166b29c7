// Ways in which Tender's own checks and repairs could lose something, or call a home sound that is not.
import { existsSync, renameSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { checkHome } from '../../../src/main/codex/doctor/check-home.ts'
import { syncLabels } from '../../../src/main/codex/labels/sync-labels.ts'
import { shortCall } from '../../../src/main/codex/recovery/short-call.ts'
import { codexHome } from '../../support/codex-home.ts'
import { ageLease, readRows, threadCount, writeIndex } from '../../support/codex-index.ts'
import { currentCodex, oldCodex } from '../../support/codex-versions.ts'
import { locateIn, openTestRecovery } from '../../support/recovery.ts'
import { tempFolder } from '../../support/temp-folder.ts'
import { tender, tenderEnv } from '../../support/tender.ts'
import { wedge } from '../../support/wedge.ts'
import { labelledHome } from '../labels/fixtures/labelled-home.ts'
import { leakPage } from '../recovery/fixtures/damage.ts'
import { reportOf } from './fixtures/used-home.ts'

const call = (recovery, home, options = {}) => shortCall(recovery, home, { label: 'Test', ...options }, async () => {})

it('starts no Codex on damage that a check has found since the last start', async () => {
  const { recovery, home, fixture } = await labelledHome(currentCodex)
  await call(recovery, home)
  leakPage(fixture.database)
  expect(await checkHome(recovery, home, { depth: 'full' })).toMatchObject([{ kind: 'damaged-database' }])
  await expect(call(recovery, home)).rejects.toMatchObject({ failure: { kind: 'damaged' } })
  expect(existsSync(join(fixture.path, 'db-backups'))).toBe(false)
})

it('keeps the pins through a rebuild that is the first thing Tender is asked to do', async () => {
  const { fixture, labels } = await labelledHome(currentCodex)
  const before = await labels()
  leakPage(fixture.database)
  expect(await tender(['recover', '--rebuild'], tenderEnv(fixture))).toMatchObject({ code: 0 })
  expect([existsSync(join(fixture.path, 'db-backups')), await labels()]).toEqual([true, before])
})

it('gives a row that it adds its pin back', async () => {
  const { fixture, labels, ids } = await labelledHome(currentCodex)
  const [env, before] = [tenderEnv(fixture), await labels()]
  await reportOf(env, 'doctor')
  writeIndex(fixture, 'DELETE FROM threads WHERE id = ?', ids[1])
  expect(await reportOf(env, 'doctor', '--fix')).toMatchObject({ code: 0, mended: [{ count: 1 }] })
  expect(await labels()).toEqual(before)
})

it('copies a goal that was changed on a damaged index', async () => {
  const { fixture, labels, ids, sync, asUser, rebuild } = await labelledHome(oldCodex)
  await sync()
  leakPage(fixture.database)
  await asUser((client) => client.on(ids[2], 'goal/set', { objective: 'Newer', status: 'paused' }))
  await sync()
  await rebuild('state_5', 'goals_1')
  await sync()
  expect((await labels()).at(-1)).toMatchObject({ goal: { objective: 'Newer' } })
})

it('creates each section once when two Tenders put them back', async () => {
  const { recovery, home, labels, sync, asUser, rebuild } = await labelledHome(currentCodex)
  await asUser(async (client) => {
    for (let at = 0; at < 20; at++) await client.call('threadSection/create', { name: `Section ${at}` })
  })
  const before = await labels()
  await sync()
  await rebuild('state_5')
  const other = await openTestRecovery({ dataFolder: recovery.run.dataFolder })
  await Promise.all([call(recovery, home), call(other, home)])
  await Promise.all([sync(), syncLabels(other, home)])
  expect(await labels()).toEqual(before)
})

it('fails doctor --fix while Codex refuses to take a goal back', async () => {
  const { fixture, rebuild } = await labelledHome(currentCodex)
  const env = tenderEnv(fixture)
  await reportOf(env, 'doctor')
  await rebuild('goals_1')
  writeFileSync(join(fixture.path, 'config.toml'), 'features.goals = false\n', { flag: 'a' })
  expect(await reportOf(env, 'doctor', '--fix')).toMatchObject({ code: 1, kinds: { 'not-put-back': 'warning' } })
})

it('does not call a home ready whose conversations are on a disk that is not there', async () => {
  const { fixture } = await labelledHome(currentCodex)
  const sessions = join(fixture.path, 'sessions')
  renameSync(sessions, join(fixture.path, 'away'))
  symlinkSync(join(tempFolder(), 'unmounted'), sessions)
  const { code, stderr } = await tender(['recover'], tenderEnv(fixture))
  expect([code, stderr]).toEqual([1, expect.stringContaining('unmounted, which is not there')])
})

it('has the user make a copy before tender status tells them to set the index aside', async () => {
  const { fixture } = await labelledHome(currentCodex)
  renameSync(fixture.path, `${fixture.path}-moved`)
  const env = tenderEnv(fixture, { CODEX_HOME: `${fixture.path}-moved` })
  const advice = async () => (await reportOf(env, 'status')).findings[0].advice
  expect(await advice()).toContain('First run "tender doctor"')
  await reportOf(env, 'doctor')
  expect(await advice()).not.toContain('First run')
})

it("refuses to finish an index from the index's own folder, and names its home", async () => {
  const folder = tempFolder()
  const made = codexHome({ conversations: 10, config: `sqlite_home = "${folder}"\n` })
  const home = { ...made, database: join(folder, 'state_5.sqlite') }
  await wedge(home, { leaseSecondsLeft: 0 })
  const { code, stderr } = await tender(['recover', '--home', folder], tenderEnv(home))
  expect([code, stderr]).toEqual([1, expect.stringContaining(`Recover ${home.path} instead`)])
  expect(readRows(home, 'SELECT status FROM backfill_state')).toEqual([{ status: 'running' }])
  expect([(await tender(['recover'], tenderEnv(home))).code, threadCount(home)]).toEqual([0, 10])
})

it('runs a call that had to wait on the index that was checked, though the config has changed', async () => {
  const fixture = codexHome({ conversations: 10 })
  await wedge(fixture)
  const recovery = await openTestRecovery()
  await call(recovery, await locateIn(recovery, fixture), {
    onDeferred() {
      writeFileSync(join(fixture.path, 'config.toml'), 'sqlite_home = "elsewhere"\n', { flag: 'a' })
      ageLease(fixture, 0)
    },
  })
  expect(existsSync(join(fixture.path, 'elsewhere'))).toBe(false)
})
