import { execFileSync } from 'node:child_process'
import { cpSync, globSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { parse } from 'jsonc-parser'
import { readIndexMemory } from '../src/main/codex/recovery/index-memory.ts'
import { readEmptyIndex } from '../src/main/codex/stand-by/kept-empty-index.ts'
import { systemHosts } from '../src/main/hosts/hosts.ts'
import { markedWorktree } from '../src/main/workspaces/worktrees/mark.ts'
import { codexHome } from '../test/support/codex-home.ts'
import { ageLease, readRows, threadCount } from '../test/support/codex-index.ts'
import { agentUser } from '../test/support/other-agents.ts'
import { stubModel, userTexts } from '../test/support/stub-model.ts'
import { isPosix } from '../test/support/systems.ts'
import { tender, tenderEnv } from '../test/support/tender.ts'
import { wedge } from '../test/support/wedge.ts'
import { launchApp } from './support/app.ts'
import { restoreEarlierData } from './support/earlier-data.ts'
import { expect, SLOW, test } from './support/test.ts'

/** A fixture's data folder beside a wedged home, and what it held before today's app has seen it. */
async function earlierData(name) {
  test.skip(!isPosix, 'Its paths and programs are those of Linux.')
  const model = await stubModel()
  const home = codexHome({ conversations: 2, model })
  await wedge(home)
  const data = await restoreEarlierData(name, home)
  const files = (pattern) => globSync(join(data, pattern))
  const read = (path) => parse(readFileSync(path, 'utf8'))
  const stored = (file) => read(join(data, file))
  const [settings, workbench, homes] = ['settings.json', 'workbench.json', 'homes.json'].map(stored)
  for (const { path } of [...homes.homes, ...workbench.workspaces]) mkdirSync(path, { recursive: true })
  const tasks = files('tasks/*.json').map(read)
  // Nothing shows an index's memory, and a start rewrites it.
  for (const path of files('indexes/*')) {
    const { version: _, ...memory } = read(path)
    expect(await readIndexMemory({ dataFolder: data }, basename(path, '.json'))).toMatchObject(memory)
  }
  const leftByKill = [...files('children/*'), ...files('scratch/*'), ...files('locks/app/*')]
  expect(leftByKill).toHaveLength(10)
  return { model, home, data, files, stored, settings, workbench, homes, tasks, leftByKill }
}

/** Checks what every release has stored, and gives the app's state. */
async function expectOpened(app, env, { home, settings, workbench, homes, tasks, leftByKill }) {
  const { value: state } = await app.page.evaluate(() => window.tender.call('app.state'))
  const { version: _, ...chosen } = settings
  expect(state.settings).toMatchObject({ ...chosen, fontSize: 15 })
  expect(state).toMatchObject({ workspaces: workbench.workspaces, activeWorkspaceId: workbench.activeWorkspaceId })
  expect(state.homes).toMatchObject([
    { kind: 'system' },
    ...homes.homes.map(({ id, name, kind }) => ({ id, name, kind })),
  ])

  // The command finds this run, whose control.json has replaced the earlier one.
  const task = async (...args) => (await tender(['task', ...args], env, home.project)).stdout
  expect(JSON.parse(await task('list', '--json'))).toMatchObject([
    { name: 'lint', lifecycle: 'failed', exitCode: 3 },
    { name: 'web', lifecycle: 'lost' },
  ])
  for (const { workspaceId, name, command, healthUrl, startedAt } of tasks)
    expect(state.tasks).toContainEqual(expect.objectContaining({ workspaceId, name, command, healthUrl, startedAt }))
  expect(await task('logs', 'lint')).toContain('two warnings')
  expect(await task('logs', 'web')).toContain('serving')
  await expect.poll(() => globSync(leftByKill)).toEqual([])
  expect(state.leftovers).toEqual([])
  return state
}

const byId = (list) => list.toSorted((a, b) => a.id.localeCompare(b.id))

const focus = (app, { id }) => app.page.evaluate((paneId) => window.tender.call('pane.focus', { paneId }), id)

const heard = (model, ...texts) =>
  expect.poll(() => model.requests.map(userTexts)).toContainEqual(expect.arrayContaining(texts))

async function quitNow(app) {
  // The profile's program has never said that it is idle.
  await app.closeWindow()
  await app.page.getByRole('button', { name: 'Quit now' }).click({ noWaitAfter: true })
  await app.exited
}

test('a data folder of 392a54f opens whole', async () => {
  const earlier = await earlierData('data-v1')
  const { model, home, data, files, stored, workbench, homes } = earlier
  const env = tenderEnv(home, { TENDER_DATA_DIR: data })
  const app = await launchApp(env)
  const state = await expectOpened(app, env, earlier)
  const asNow = ({ kind, ...options }) =>
    ({ codex: { kind: 'agent', agent: 'codex', options }, agent: { kind, agent: 'program', options } })[kind] ?? {
      kind,
      ...options,
    }
  expect(state.panes).toMatchObject(workbench.panes.map(({ id, spec, name }) => ({ id, spec: asNow(spec), name })))

  const [shell, agent, command, , signIn, codex] = workbench.panes.map(({ id }) => app.pane(id))
  await shell.shows(/remember-42 日本[^]*[$#]$/)
  await agent.shows(/agent is up[^]*agent is up/)
  await command.shows('ran once')
  for (const { element } of [command, signIn]) await expect(element).toHaveAttribute('data-phase', 'dormant')

  await focus(app, codex)
  await codex.prompt('After the upgrade')
  await heard(model, 'Typed on the stand-by', 'After the upgrade')
  // It has taken its stand-by up again.
  const standBys = () => files('stand-bys/*/*.json')
  expect(standBys()).toEqual([expect.stringContaining('57547809e614877e3257f610a6951130')])
  await expect(app.page.locator('[data-agent-state=done]').first()).toBeVisible()
  ageLease(home, 0)
  await codex.notice.getByRole('button', { name: 'Move over' }).click()
  await expect.poll(() => [threadCount(home), standBys()]).toEqual([3, []])
  await expect(codex.notice).toHaveCount(0)
  await expect(app.page.locator('.message')).toHaveCount(0)

  await quitNow(app)
  expect(stored('workbench.json.v1.bak')).toEqual(workbench)
  expect(stored('workbench.json').panes).toMatchObject(workbench.panes.map(({ id, cwd }) => ({ id, cwd })))
  expect(stored('homes.json').homes).toMatchObject(homes.homes)
  await (await launchApp(env)).pane(shell.id).shows(/remember-42 日本[^]*[$#]$/)
})

test('a data folder of abed70c opens whole', async () => {
  const earlier = await earlierData('data-v2')
  const { model, home, data, files, stored, workbench, homes } = earlier
  const [root, worktree] = [dirname(data), workbench.workspaces[1].path]
  const git = (...args) => execFileSync('git', ['-C', home.project, ...args], { env: home.env, stdio: 'pipe' })
  git('init', '-b', 'main')
  git('-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '--allow-empty', '-m', 'Begin')
  git('worktree', 'add', '-b', 'idea', worktree)
  cpSync(join(root, 'made-by-tender'), join(home.project, '.git/worktrees/idea/made-by-tender'))
  expect(await markedWorktree(systemHosts().local, worktree)).toEqual(workbench.workspaces[1].worktree)
  const user = await agentUser()
  const trust = { hasCompletedOnboarding: true, projects: { [home.project]: { hasTrustDialogAccepted: true } } }
  writeFileSync(join(user.env.HOME, '.claude.json'), JSON.stringify(trust))
  const conversations = join(user.env.HOME, '.claude/projects', home.project.replace(/[^a-z\d]/gi, '-'))
  cpSync(join(root, 'claude'), conversations, { recursive: true })
  // The app replaces it with the one that Codex makes when it is first asked for its databases.
  const kept = stored(join('empty-indexes', basename(files('empty-indexes/*')[0])))
  expect([...(await readEmptyIndex({ dataFolder: data }, kept)).keys()]).toEqual(Object.keys(kept.files))
  const untouched = () => files('{settings.json,h/*/config.toml}').map((path) => readFileSync(path, 'utf8'))
  const before = untouched()
  const { turns, tasks } = stored('under-way.json')

  const env = tenderEnv(user, { CODEX_HOME: home.path, TENDER_DATA_DIR: data })
  const app = await launchApp(env)
  const state = await expectOpened(app, env, earlier)
  // A profile's variables leave its pane, which from now on has them from the settings alone.
  delete workbench.panes.find(({ spec }) => spec.agent === 'program').spec.options.variables
  expect(JSON.stringify(state.panes.map(({ spec }) => spec))).not.toContain('agent is up"')
  expect(byId(state.panes)).toMatchObject(byId(workbench.panes).map(({ id, spec, name }) => ({ id, spec, name })))
  expect(state.removedHomes).toMatchObject([{ id: homes.removed[0].id, name: 'old', path: join(root, 'old') }])
  expect(state.interrupted).toEqual({ turns, tasks })
  const bounds = await app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getBounds())
  expect(stored('window.json')).toMatchObject({ ...bounds, width: 1100, height: 700 })

  const panes = workbench.panes.map(({ id }) => app.pane(id))
  const [shell, profile, command, typed, claude, codex, log, setUp, , onStandBy] = panes
  await shell.shows(/remember-42 日本[^]*[$#]$/)
  await profile.shows(/agent is up, new[^]*agent is up, resumed/)
  await command.shows('ran once')
  await setUp.shows('all set up')
  await focus(app, log)
  await expect(log.element).toContainText('serving')
  await focus(app, claude)
  await claude.shows(/About apples[^]*Never answered/)
  await focus(app, typed)
  await typed.notice.getByRole('button', { name: 'Resume it' }).click()
  await typed.shows('About pears')

  // One pane takes its stand-by up again. The other gets a new one.
  const standBys = () => files('stand-bys/*/*/state_5.sqlite')
  const [earlierStandBy] = standBys()
  await focus(app, onStandBy)
  await onStandBy.prompt('After the upgrade')
  await heard(model, 'Typed on the stand-by', 'After the upgrade')
  expect(standBys()).toEqual([earlierStandBy])
  await focus(app, codex)
  await codex.element.getByTestId('resume-now').click()
  await codex.shows('Typed on the real index')
  expect(standBys()).toHaveLength(2)
  ageLease(home, 0)
  for (const pane of [onStandBy, codex]) {
    await focus(app, pane)
    await pane.notice.getByRole('button', { name: 'Move over' }).click()
    await expect(pane.notice).toHaveCount(0)
  }
  await expect.poll(() => [threadCount(home), standBys()]).toEqual([6, []])

  // This index is a new one, so its labels can only have come from the copy.
  await expect(app.page.getByText('Put back 2 names, 1 pin and 1 goal')).toBeVisible()
  expect(readRows(home, 'SELECT coalesce(name, title) AS name FROM threads')).toContainEqual({ name: 'Parser 日本' })
  const goals = readRows({ database: join(home.path, 'goals_1.sqlite') }, 'SELECT * FROM thread_goals')
  expect(goals).toMatchObject([{ objective: 'Parse it all', status: 'paused' }])

  const resume = ['exec', 'resume', '01a2ce85-f57d-7b21-b091-f3929f9b4053', 'On the fork']
  const { stderr } = await tender(['codex', '--', ...resume], env, home.project)
  expect(stderr).toContain('goes on as 01a2ce85-ff09-7f01-9fa3-9d972220ca6e')
  await heard(model, 'Before the rewind', 'After the rewind', 'On the fork')

  await quitNow(app)
  const resized = byId(workbench.panes).map((pane) => ({ ...pane, size: expect.anything() }))
  expect(byId(stored('workbench.json').panes)).toMatchObject(resized)
  expect(stored('homes.json')).toMatchObject({ homes: homes.homes, removed: homes.removed })
  expect([untouched(), files('*.damaged-*')]).toEqual([before, []])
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
