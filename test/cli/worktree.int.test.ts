import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { shows, testApp } from '../app/fixtures/test-app.ts'
import { IDLE, node } from '../support/programs.ts'
import { tender } from '../support/tender.ts'
import { until } from '../support/until.ts'
import { repository } from '../workspaces/fixtures/repository.ts'

async function appOnRepository(setUp?: string) {
  const repo = repository()
  const app = await testApp({ folder: repo.path })
  const profiles = [
    { id: 'echo', name: 'Echo', command: node("console.log('[' + args + '] on', process.env.TENDER_PORT); stay()") },
  ]
  await app.call('app.save-settings', {
    ...app.preferences.settings,
    profiles,
    setUp: setUp ? { [repo.path]: node(setUp) } : {},
  })
  return { ...app, repo, worktree: (...args) => app.tender('worktree', ...args) }
}

const agentsOf = ({ workbench }) => workbench.panes.filter(({ saved }) => saved.spec.kind === 'agent')

test('new sets each attempt up before its agent starts, on ports of its own that outlast a restart', async () => {
  const app = await appOnRepository(
    String.raw`fs.writeFileSync('set-up', 'ready on ' + process.env.TENDER_PORT + '\n')`,
  )
  const folder = (name) => join(`${app.repo.path}.worktrees`, name)
  const { code, stdout } = await app.worktree('new', 'fix/$(é)', '--attempts', '2', '--agent', 'echo', '--prompt=- go')
  expect([code, stdout]).toEqual([0, `${folder('fix-$(é)-1')}\n${folder('fix-$(é)-2')}\n`])
  const said = await Promise.all(agentsOf(app).map((pane) => shows(pane, ' on ')))
  expect(said.sort()).toEqual(['[ - go] on 21010\n', '[ - go] on 21020\n'])
  expect(readFileSync(join(folder('fix-$(é)-2'), 'set-up'), 'utf8')).toBe('ready on 21020\n')

  app.repo.git(app.repo.path, 'worktree', 'add', '-b', 'plain', folder('plain'))
  await app.worktree('remove', 'fix/$(é)-1', '--discard')
  const again = await app.restart()
  const level = { ahead: 0, behind: 0, conflicts: [] }
  expect(JSON.parse((await again.tender('worktree', 'list', '--json')).stdout)).toEqual([
    {
      branch: 'fix/$(é)-2',
      path: folder('fix-$(é)-2'),
      base: 'main',
      port: 21_020,
      changes: { files: 1, added: 1, removed: 0 },
      ...level,
      state: 'unmerged',
    },
    {
      branch: 'plain',
      path: folder('plain'),
      base: 'main',
      port: null,
      changes: { files: 0, added: 0, removed: 0 },
      ...level,
      state: 'empty',
    },
  ])
  expect(agentsOf(again)).toHaveLength(1)
  expect(await again.tender('worktree', 'remove', 'plain')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('will not delete it'),
  })
})

test('a set-up that fails says so and holds its agent back, through a restart, until the user goes on', async () => {
  const first = await appOnRepository("console.log('no such', 'package'); process.exit(3)")
  expect(await first.worktree('new', 'x', '--agent', 'echo', '--prompt', 'hello', '--json')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('"branch": "x"'),
    stderr: expect.stringMatching(/failed.*no such package/s),
  })
  const app = await first.restart()
  const [setUp, ...others] = app.workbench.panes
  expect([setUp.view.banners, others]).toEqual([[{ kind: 'set-up-failed', hasAgent: true }], []])
  const goOn = () => app.call('pane.act', { paneId: setUp.id, action: { type: 'go-on' } })
  await Promise.all([goOn(), goOn()])
  expect([agentsOf(app).length, setUp.view.banners]).toEqual([1, []])
  await shows(agentsOf(app)[0], '[hello]')
})

test('remove refuses work that it names, and restore brings back what --discard took, with its branch and port', async () => {
  const { worktree, repo, workbench, messages } = await appOnRepository()
  const path = (await worktree('new', 'x')).stdout.trim()
  writeFileSync(join(repo.path, '.git/info/exclude'), '*.log')
  for (const name of ['draft', 'debug.log']) writeFileSync(join(path, name), name)
  expect(await worktree('remove', 'x')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/--discard.*\ndraft\n$/),
  })
  expect(await worktree('remove', 'x', '--discard', '--delete-branch')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/30 days.*draft.*kept with it:\ndebug.log/s),
  })
  expect([existsSync(path), repo.git(repo.path, 'branch'), messages.current.length]).toEqual([false, '* main\n', 1])

  expect(await worktree('restore', 'x')).toMatchObject({ code: 0, stdout: `${path}\n` })
  expect([
    readFileSync(join(path, 'draft'), 'utf8'),
    workbench.arrangement.workspaces[1].port,
    messages.current,
  ]).toEqual(['draft', 21_010, []])
  expect(await worktree('restore', 'x')).toMatchObject({ code: 1, stderr: expect.stringContaining('No worktree "x"') })
})

test("another workspace's task in the folder blocks a removal, and a workspace inside goes with it", async () => {
  const app = await appOnRepository()
  const path = (await app.worktree('new', 'x')).stdout.trim()
  mkdirSync(join(path, 'inner'))
  await app.workbench.openFolder(join(path, 'inner'))
  const env = { ...app.env, TENDER_WORKSPACE: app.workspace.id }
  await tender(['task', 'start', '--name', 'web', '--', ...IDLE], env, path)
  expect(await app.worktree('remove', 'x')).toMatchObject({ code: 1, stderr: expect.stringContaining('the task web') })
  await app.tasks.stop(app.workspace.id, 'web')
  expect(await app.worktree('remove', 'x')).toMatchObject({ code: 0 })
  await until(() => app.workbench.arrangement.workspaces.length === 1)
})

test("a worktree that is opened again is still Tender's, and is removed by the branch that it is on", async () => {
  const { worktree, repo, workbench } = await appOnRepository()
  const path = (await worktree('new', 'x')).stdout.trim()
  await workbench.dropWorkspace(workbench.arrangement.workspaces[1].id)
  expect((await workbench.openFolder(path)).worktree).toEqual({ repository: repo.path, branch: 'x', base: 'main' })
  repo.git(path, 'switch', '-c', 'y')
  repo.git(repo.path, 'switch', 'x')
  expect([(await worktree('remove', 'x', '--discard')).code, existsSync(path)]).toEqual([1, true])
  expect([(await worktree('remove', 'y')).code, existsSync(path)]).toEqual([0, false])
})

test('a wrong call exits 2, and a folder outside git 1', async () => {
  const app = await appOnRepository()
  for (const args of [
    ['--prompt', 'hi'],
    ['--agent', 'nobody'],
    ['--attempts', '9'],
  ])
    expect(await app.worktree('new', 'x', ...args)).toMatchObject({ code: 2 })
  expect(await tender(['worktree', 'list'], app.env, app.env.HOME)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('not in a usable git'),
  })
  expect(existsSync(`${app.repo.path}.worktrees`)).toBe(false)
})
