import { existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { hasLabelCopy } from '../../../src/main/codex/labels/keep-labels.ts'
import { approachGate } from '../../../src/main/codex/recovery/start-gate.ts'
import { checkedText, checkSummary } from '../../../src/shared/codex/words/checks.ts'
import { testApp } from '../../app/fixtures/test-app.ts'
import { codexHome } from '../../support/codex-home.ts'
import { writeIndex } from '../../support/codex-index.ts'
import { currentCodex } from '../../support/codex-versions.ts'
import { tempFolder } from '../../support/temp-folder.ts'
import { until } from '../../support/until.ts'
import { makeReady, wedge } from '../../support/wedge.ts'
import { leakPage } from '../recovery/fixtures/damage.ts'

test('a default home that the user moves away is not made again', async () => {
  const [home, HOME] = [codexHome(), tempFolder('h')]
  await makeReady(home)
  const path = join(HOME, '.codex')
  renameSync(home.path, path)
  const app = await testApp({ variables: { HOME, TENDER_CODEX: currentCodex.binary } })
  const [watched] = app.homes.all
  await watched.check()
  await until(() => watched.view.index.phase === 'idle' && !app.checks.views[0].activity)

  renameSync(path, home.path)
  await watched.look()
  expect(watched.view.index).toMatchObject({ phase: 'idle', verdict: { state: 'unindexed' } })
  expect(existsSync(path)).toBe(false)
})

test('a home whose index was not ready when it was checked is not called healthy', async () => {
  const home = codexHome({ conversations: 4 })
  await wedge(home)
  const app = await testApp({ variables: { CODEX_HOME: home.path, TENDER_CODEX: currentCodex.binary } })
  await app.homes.all[0].check()
  const [check] = app.checks.views
  expect([checkedText(check, Date.now()), checkSummary(check).text]).toEqual(['Not checked yet.', 'not checked'])
})

test("names and pins are copied from a project's own index too", async () => {
  const [home, sqliteHome] = [codexHome({ conversations: 1 }), tempFolder()]
  mkdirSync(join(home.project, '.codex'))
  writeFileSync(join(home.project, '.codex/config.toml'), `sqlite_home = ${JSON.stringify(sqliteHome)}`)
  const app = await testApp({ variables: { ...home.env, TENDER_CODEX: currentCodex.binary } })
  const inProject = await app.homes.locate('system', undefined, home.project)
  const { supervisor } = await approachGate(app.recovery, inProject, { retry: true })
  await supervisor.until(() => supervisor.isOpen && supervisor.status.phase === 'idle')
  writeIndex({ database: join(sqliteHome, 'state_5.sqlite') }, "UPDATE threads SET name = 'Parser'")
  expect([inProject.sqliteHome, await hasLabelCopy(app.run, inProject)]).toEqual([sqliteHome, false])
  await app.homes.look()
  expect(await hasLabelCopy(app.run, inProject)).toBe(true)
})

test('asking for the account lets no Codex rebuild an index that was damaged since the last check', async () => {
  const home = codexHome({ conversations: 1 })
  await makeReady(home)
  const app = await testApp({ variables: { ...home.env, TENDER_CODEX: currentCodex.binary } })
  await (await approachGate(app.recovery, await app.homes.locate('system'), { retry: true })).opened()
  const [watched] = app.homes.all
  leakPage(home.database)
  await watched.refreshDetails()
  await until(() => watched.view.account.kind !== 'running' && watched.view.limits.kind !== 'running')
  expect(existsSync(join(home.path, 'db-backups'))).toBe(false)
  expect(watched.view.index.failure).toMatchObject({ kind: 'damaged', paths: [home.database] })
})
