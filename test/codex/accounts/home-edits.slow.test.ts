import { copyFileSync, readFileSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { codexCardIn } from '../../../src/shared/codex/panes.ts'
import { shows, testApp } from '../../app/fixtures/test-app.ts'
import { codexHome } from '../../support/codex-home.ts'
import { codexVersions, currentCodex, oldCodex } from '../../support/codex-versions.ts'
import { STUB_ANSWER, stubModel } from '../../support/stub-model.ts'
import { isPosix } from '../../support/systems.ts'
import { tempFolder } from '../../support/temp-folder.ts'
import { until } from '../../support/until.ts'
import { makeReady } from '../../support/wedge.ts'
import { runAsUser } from '../doctor/fixtures/faults.ts'

async function appWithAddedHome(codex = currentCodex) {
  const work = codexHome({ conversations: 1, name: 'work', model: await stubModel() })
  await makeReady(work, { codex })
  const app = await testApp({ folder: work.project, variables: { TENDER_CODEX: codex.binary } })
  await app.call('home.add', { path: work.path })
  return { app, work, homeId: app.homes.names[1].id }
}

test.each(isPosix ? codexVersions : [oldCodex])(
  'Codex $version: a pane follows its home to where it is located, and goes on in its conversation',
  async (codex) => {
    const { app: first, work, homeId } = await appWithAddedHome(codex)
    const spec = { ...first.agents.specOf('codex'), options: { homeId, start: 'new' } }
    const before = await first.open(spec, { prompt: 'Hello' })
    await until(() => before.saved.resume?.length === 36 && before.view.agent.state === 'done')
    await first.end()
    const path = `${work.path} it's moved`
    renameSync(work.path, path)

    const app = await first.restart()
    const pane = app.workbench.pane(before.id)
    await until(() => codexCardIn(pane.view.phase)?.failure?.kind === 'home-missing')
    await app.call('home.locate', { homeId, path: ` "${path}" ` })
    if (codex === currentCodex) {
      const finding = await until(() => codexCardIn(pane.view.phase)?.finding)
      await runAsUser(work, app.checks.find(finding).finding.command)
    }
    await shows(pane, STUB_ANSWER)
    expect(pane.saved.resume).toBe(before.saved.resume)
    expect((await (await app.restart({ swept: false })).homes.locate(homeId)).path).toBe(path)
  },
)

test('a folder that is no home, or is another in the list, is refused and changes nothing', async () => {
  // Made first, so that it is removed only once the app has stopped checking it.
  const other = codexHome({ conversations: 1, name: 'other' })
  const { app, work, homeId } = await appWithAddedHome()
  await app.call('home.add', { path: other.path })
  const locate = (path, id = homeId) => app.call('home.locate', { homeId: id, path })
  await expect(locate(work.project)).rejects.toThrow(`Codex has never used ${work.project}`)
  await expect(locate(`${work.path}-typo`)).rejects.toThrow('does not exist')
  await expect(locate('relative')).rejects.toThrow('not a full path')
  await expect(locate(other.path)).rejects.toThrow('in the list already, as other')
  await expect(locate(other.path, 'system')).rejects.toThrow('CODEX_HOME')
  expect((await app.homes.locate(homeId)).path).toBe(work.path)

  const otherId = app.homes.names[2].id
  await app.call('home.remove', { homeId: otherId })
  await locate(other.path)
  await expect(app.call('home.add-back', { homeId: otherId })).rejects.toThrow('in the list already, as work')
})

test("a home of the first release's list can be renamed, to a name that no other has", async () => {
  const dataFolder = tempFolder('d')
  const released = join(import.meta.dirname, '../../../e2e/fixtures/data-v1/data/homes.json')
  copyFileSync(released, join(dataFolder, 'homes.json'))
  const { homes } = JSON.parse(readFileSync(released, 'utf8'))
  const app = await testApp({ dataFolder })
  const rename = (name) => app.call('home.rename', { homeId: homes[0].id, name })
  await expect(rename(homes[1].name.toUpperCase())).rejects.toThrow('already')
  await expect(rename('  ')).rejects.toThrow('Give the home a name')
  await rename('дом')
  await rename(' Дом ')
  expect(app.agents.offers.map(({ label }) => label)).toContain('Codex on Дом')
  expect((await app.restart()).homes.names.map(({ name }) => name)).toEqual(['System', 'Дом', homes[1].name])
  expect(JSON.parse(readFileSync(join(dataFolder, 'homes.json'), 'utf8')).homes).toEqual([
    { ...homes[0], name: 'Дом' },
    homes[1],
  ])
})
