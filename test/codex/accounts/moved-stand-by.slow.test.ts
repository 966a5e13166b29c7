import { renameSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { approachGate } from '../../../src/main/codex/recovery/start-gate.ts'
import { StandByRecords } from '../../../src/main/codex/stand-by/records.ts'
import { testApp } from '../../app/fixtures/test-app.ts'
import { ageLease, readRows } from '../../support/codex-index.ts'
import { currentCodex } from '../../support/codex-versions.ts'
import { setAside } from '../recovery/fixtures/damage.ts'
import { wedgedScene } from '../stand-by/fixtures/scene.ts'

test("a stand-by's work follows its home to where it is located, once no Codex runs on it", async () => {
  const scene = await wedgedScene(currentCodex, { conversations: 210 })
  const { fixture, recovery, ids } = scene
  const user = await scene.onStandBy()
  const born = await user.begin('New')
  await user.on(ids[0], 'read')
  for (const id of [born, ids[0]]) await user.on(id, 'goal/set', { objective: `Goal of ${id}`, status: 'paused' })
  recovery.halt()
  await recovery.supervisors[0].releaseLock()
  const { dataFolder } = recovery.run
  const app = await testApp({ dataFolder, folder: fixture.project, variables: { TENDER_CODEX: currentCodex.binary } })
  await app.call('home.add', { path: fixture.path })
  const path = `${fixture.path} moved`
  const database = join(path, 'state_5.sqlite')
  renameSync(fixture.path, path)
  const locate = () => app.call('home.locate', { homeId: app.homes.names[1].id, path })
  await expect(locate()).rejects.toThrow(`process ${user.pid}`)
  await user.finish()
  await locate()

  // The stand-by's rows lead to the old folder, so it is not taken up again.
  const home = await app.homes.locate(app.homes.names[1].id)
  const gate = await approachGate(app.recovery, home, { retry: true })
  const { standBy } = await app.standBys.createToResume(gate, born)
  expect(standBy.id).not.toBe(user.standBy.id)
  await app.standBys.release(standBy)
  ageLease({ database }, 0)
  await app.standBys.handBack(home)
  // So do those of the real index, whose finding has the user set it aside.
  setAside(database)
  await app.standBys.handBack(home)
  const goals = readRows({ database: join(path, 'goals_1.sqlite') }, 'SELECT objective FROM thread_goals')
  expect(goals.map(({ objective }) => objective).sort()).toEqual([born, ids[0]].map((id) => `Goal of ${id}`).sort())
  expect(await new StandByRecords(app.run, home).list()).toEqual([])
})
