import { globSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { codexHome } from '../test/support/codex-home.ts'
import { ageLease, threadCount } from '../test/support/codex-index.ts'
import { stubModel, userTexts } from '../test/support/stub-model.ts'
import { isPosix } from '../test/support/systems.ts'
import { tender, tenderEnv } from '../test/support/tender.ts'
import { wedge } from '../test/support/wedge.ts'
import { launchApp } from './support/app.ts'
import { restoreEarlierData } from './support/earlier-data.ts'
import { expect, SLOW, test } from './support/test.ts'

test('a data folder of version 1 opens whole', async () => {
  test.skip(!isPosix, 'Its paths and programs are those of Linux.')
  const model = await stubModel()
  const home = codexHome({ conversations: 2, model })
  await wedge(home)
  const data = await restoreEarlierData('data-v1', home)
  const stored = (name) => JSON.parse(readFileSync(join(data, name), 'utf8'))
  const [settings, workbench, { homes }] = ['settings.json', 'workbench.json', 'homes.json'].map(stored)
  for (const { path } of [...homes, ...workbench.workspaces]) mkdirSync(path, { recursive: true })
  const earlierChildren = globSync(join(data, 'children/*'))
  expect(earlierChildren).toHaveLength(8)

  const env = tenderEnv(home, { TENDER_DATA_DIR: data })
  const app = await launchApp(env)
  const { value: state } = await app.page.evaluate(() => window.tender.call('app.state'))
  expect(state.settings).toMatchObject({ ...Object.fromEntries(Object.entries(settings).slice(1)), fontSize: 15 })
  expect(state).toMatchObject({ workspaces: workbench.workspaces, activeWorkspaceId: workbench.activeWorkspaceId })
  const asNow = ({ kind, ...options }) =>
    ({ codex: { kind: 'agent', agent: 'codex', options }, agent: { kind, agent: 'program', options } })[kind] ?? {
      kind,
      ...options,
    }
  expect(state.panes).toMatchObject(workbench.panes.map(({ id, spec, name }) => ({ id, spec: asNow(spec), name })))
  expect(state.homes.map(({ name }) => name)).toEqual(['System', 'work', 'Side job'])

  const [shell, agent, command, , signIn, codex] = workbench.panes.map(({ id }) => app.pane(id))
  await shell.shows(/remember-42 日本[^]*[$#]$/)
  await agent.shows(/agent is up[^]*agent is up/)
  await command.shows('ran once')
  for (const { element } of [command, signIn]) await expect(element).toHaveAttribute('data-phase', 'dormant')

  await app.page.evaluate((paneId) => window.tender.call('pane.focus', { paneId }), codex.id)
  await codex.prompt('After the upgrade')
  await expect
    .poll(() => model.requests.map(userTexts))
    .toContainEqual(expect.arrayContaining(['Typed on the stand-by', 'After the upgrade']))
  // It has taken its stand-by up again.
  const standBys = () => globSync(join(data, 'stand-bys/*/*.json'))
  expect(standBys()).toEqual([expect.stringContaining('57547809e614877e3257f610a6951130')])
  await expect(app.page.locator('[data-agent-state=done]').first()).toBeVisible()
  ageLease(home, 0)
  await codex.notice.getByRole('button', { name: 'Move over' }).click()
  await expect.poll(() => [threadCount(home), standBys()]).toEqual([3, []])
  await expect(codex.notice).toHaveCount(0)

  const task = async (...args) => (await tender(['task', ...args], env, home.project)).stdout
  expect(JSON.parse(await task('list', '--json'))).toMatchObject([
    { name: 'lint', lifecycle: 'failed', exitCode: 3 },
    { name: 'web', lifecycle: 'lost' },
  ])
  expect(await task('logs', 'lint')).toContain('two warnings')
  expect(globSync(earlierChildren)).toEqual([])
  await expect(app.page.locator('.message')).toHaveCount(0)

  // The profile's program has never said that it is idle.
  await app.closeWindow()
  await app.page.getByRole('button', { name: 'Quit now' }).click({ noWaitAfter: true })
  await app.exited
  expect([stored('workbench.json').version, stored('workbench.json.v1.bak')]).toEqual([2, workbench])
  await (await launchApp(env)).pane(shell.id).shows(/remember-42 日本[^]*[$#]$/)
})

test('a bad value in the settings or the workbench costs only itself, and is named', SLOW, async () => {
  const home = codexHome()
  const env = tenderEnv(home)
  const first = await launchApp(env, home.project)
  const panes = [await first.newShell(), await first.newShell()]
  await first.quit()
  const [settings, workbench] = ['settings.json', 'workbench.json'].map((name) => join(env.TENDER_DATA_DIR, name))
  const profiles = '"profiles": [{ "id": "a", "name": "Mine", "command": ["cat"] }], // my own'
  writeFileSync(settings, `{\n  "fontSize": 33,\n  ${profiles}\n}\n`)
  writeFileSync(workbench, readFileSync(workbench, 'utf8').replace(/"cols": \d+/, '"cols": 0'))

  const app = await launchApp(env)
  await expect(app.page.locator('.message')).toContainText(['Line 2: fontSize is not', 'panes[0].size.cols is not'])
  expect(await app.paneIds()).toEqual(panes.map(({ id }) => id))
  await app.press('font-larger')
  await expect.poll(() => readFileSync(settings, 'utf8')).toBe(`{\n  "fontSize": 14,\n  ${profiles}\n}\n`)
  await app.command('New Pane from Profile')
  await expect(app.page.getByRole('option', { name: 'Mine' })).toBeVisible()
  await app.page.keyboard.press('Escape')
  await app.page.screenshot({ path: test.info().outputPath('bad-values.png') })
})
