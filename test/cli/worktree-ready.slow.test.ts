// What a new worktree starts from and with: its agent, its base, its submodules, its set-up and its port.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { shows, testApp } from '../app/fixtures/test-app.ts'
import { node } from '../support/programs.ts'
import { isPosix } from '../support/systems.ts'
import { withoutWaits } from '../support/tender.ts'
import { project } from '../workspaces/fixtures/branches.ts'
import { repository } from '../workspaces/fixtures/repository.ts'

async function scene(repo = project()) {
  const app = await testApp({ folder: repo.path })
  const make = (...args) => app.tender('worktree', 'new', ...args).then(withoutWaits)
  const save = (settings) => app.call('app.save-settings', { ...app.preferences.settings, ...settings })
  return { ...repo, app, make, save, where: { folder: repo.path } }
}

test('each agent gets its attempts, which stay together through a restart, a removal and a reopening', async () => {
  const { app, make, save, git, path } = await scene()
  const profile = (id, name) => ({ id, name, command: node(`console.log('${id} got', args + '.'); stay()`) })
  await save({ profiles: [profile('one', 'One'), profile('two', 'Two, really')] })
  for (const list of ['one,nobody', 'one,', Array(9).fill('one').join()])
    expect(await make('x', '--agent', list)).toMatchObject({ code: 2 })
  expect(git(path, 'branch')).toBe('* main\n')

  const made = JSON.parse((await make('x', '--agent', 'one, two', '--attempts=2', '--prompt=go', '--json')).stdout)
  expect(made.map(({ branch }) => branch)).toEqual(['x-1', 'x-2', 'x-3', 'x-4'])
  for (const [at, id] of ['one', 'one', 'two', 'two'].entries())
    await shows(app.workbench.pane(made[at].pane), new RegExp(`${id} got\\s+go\\.`))
  expect(JSON.parse((await make('y', '--agent', 'Two, really', '--json')).stdout)).toMatchObject({ branch: 'y' })

  await app.tender('worktree', 'remove', 'x-1', '--discard')
  await app.tender('worktree', 'restore', 'x-1')
  await app.workbench.dropWorkspace(app.workbench.workspaceHolding(made[1].path).id)
  await app.workbench.openFolder(made[1].path)
  const { workspaces } = (await app.restart()).workbench.arrangement
  const groups = Map.groupBy(workspaces.slice(1), ({ worktree }) => worktree.attemptGroup)
  expect([...groups.values()].map((group) => group.map(({ name }) => name).sort())).toEqual([
    ['x-1', 'x-2', 'x-3', 'x-4'],
    ['y'],
  ])
})

test('a base that is behind its upstream is named with the newer, and the main line is found from any worktree', async () => {
  const { app, make, git, path, commit, forge, where } = await scene()
  const origin = forge()
  commit(origin, { news: 'news' })
  git(path, 'fetch')
  const old = await make('old')
  expect(old.stderr).toMatch(/main is 1 commit behind origin\/main\. .*--from origin\/main/)
  const fresh = await make('fresh', '--from', 'origin/main')
  expect([fresh.stderr, existsSync(join(fresh.stdout.trim(), 'news'))]).toEqual(['', true])
  git(path, 'branch', 'existing')
  expect(await make('existing')).toMatchObject({ code: 0, stderr: '' })
  commit(path, { own: 'own' })
  expect(await app.call('worktree.starting-point', { where })).toMatchObject({ behind: { commits: 1, ahead: 1 } })

  const mainLine = async () => (await app.call('worktree.choices', { where: { folder: old.stdout.trim() } })).mainLine
  git(path, 'switch', '-c', 'feature')
  expect(await mainLine()).toBe('main')
  git(origin, 'branch', 'develop')
  git(path, 'fetch')
  git(path, 'remote', 'set-head', 'origin', 'develop')
  expect(await mainLine()).toBe('origin/develop')
  git(path, 'branch', 'develop', 'origin/develop')
  expect(await mainLine()).toBe('develop')
})

test('submodules are offered, checked out on request, and named if git cannot', async () => {
  const { app, make, git, path } = await scene()
  git(path, '-c', 'protocol.file.allow=always', 'submodule', 'add', repository().path, 'lib')
  git(path, 'commit', '-m', 'Library')
  const outcome = async (...args) => {
    const { code, stdout, stderr } = await make(...args)
    return [code, existsSync(join(stdout.trim(), 'lib/README')), stderr]
  }
  expect(await outcome('without')).toEqual([0, false, expect.stringContaining('use --submodules')])
  expect(await outcome('refused', '--submodules')).toEqual([0, false, expect.stringContaining('not all of its subm')])
  git(path, 'config', '--file', join(app.env.HOME, '.gitconfig'), 'protocol.file.allow', 'always')
  expect((await outcome('with', '--submodules')).slice(0, 2)).toEqual([0, true])
})

test.runIf(isPosix)("a set-up's text is run by the user's shell, and a stored list of words by none", async () => {
  const { app, make, save, path } = await scene()
  const built = async (branch, shell, setUp) => {
    await save({ shell, setUp: { [path]: setUp } })
    const { code, stdout } = await make(branch)
    return [code, readFileSync(join(stdout.trim(), 'built'), 'utf8')]
  }
  for (const shell of ['sh', 'zsh', 'fish']) {
    if (!(await app.run.hosts.local.which(shell, app.env))) continue
    const text = `echo "it's" > built && basename $SHELL >> built\r\ntest $TENDER_PORT -gt 21000`
    expect(await built(shell, shell, text)).toEqual([0, `it's\n${shell}\n`])
  }
  expect(await built('fails', '', 'echo a > built && false && echo b > built')).toEqual([1, 'a\n'])
  const words = [...node("fs.writeFileSync('built', args.join())"), '&&', '$HOME']
  expect(await built('words', '', words)).toEqual([0, '&&,$HOME'])
})

test("a task's words get the workspace's port, and nothing else in them is expanded", async () => {
  const { app } = await scene()
  const words = ['--port=$TENDER_PORT', '${TENDER_PORT}0', '$TENDER_PORTS', '\\$TENDER_PORT', '$HOME;$(id)']
  const command = [...node('console.log(args.join(" ") + "."); stay()'), ...words]
  const health = 'http://127.0.0.1:$TENDER_PORT/up'
  const { id: workspaceId, port } = app.workspace
  await app.tender('task', 'start', '--name', 'command', '--health', health, '--', ...command)
  await app.call('task.launch', { workspaceId, name: 'window', command, healthUrl: health })
  for (const name of ['command', 'window']) {
    await expect
      .poll(() => app.tasks.logs(workspaceId, name), { timeout: 30_000 })
      .toContain(`\n--port=${port} ${port}0 $TENDER_PORTS \\$TENDER_PORT $HOME;$(id).`)
    expect(app.tasks.list().find((task) => task.name === name).healthUrl).toBe(`http://127.0.0.1:${port}/up`)
  }
})
