// Work stays in the folder, and with the branch and the prompt, that it was given.
import { mkdirSync, rmdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { workAtStake } from '../../src/main/app/work-at-stake.ts'
import { codexHome } from '../support/codex-home.ts'
import { currentCodex } from '../support/codex-versions.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { until } from '../support/until.ts'
import { wedge } from '../support/wedge.ts'
import { repository } from '../workspaces/fixtures/repository.ts'
import { testApp } from './fixtures/test-app.ts'

const IDLE = [process.execPath, '-e', 'setInterval(() => {}, 1e6)']

async function commandIn(app, command) {
  const cwd = join(app.workspace.path, 'web')
  mkdirSync(cwd)
  return { cwd, pane: await app.open({ kind: 'command', command, timeLimitSeconds: null }, { cwd }) }
}

test('a command whose folder has gone is not run in another', async () => {
  const { cwd, pane } = await commandIn(await testApp(), [process.execPath, '-e', '0'])
  await until(() => pane.state === 'ended')
  rmdirSync(cwd)
  pane.start()
  await until(() => pane.state === 'ended')
  expect(pane.view.phase).toEqual({ kind: 'not-started', cause: `The folder ${cwd} does not exist.` })
})

test('a command that is sent to the background keeps its folder, and its stop is not called clean unchecked', async () => {
  const app = await testApp()
  const { cwd, pane } = await commandIn(app, IDLE)
  await until(() => pane.process)
  await app.call('task.from-pane', { paneId: pane.id, name: 'web', healthUrl: null })
  expect(app.tasks.list()).toMatchObject([{ cwd }])

  const reading = vi.spyOn(app.run.children.ledger, 'read').mockRejectedValue(new Error('No ledger'))
  await expect(app.tasks.stop(app.workspace.id, 'web')).rejects.toThrow(/could not check.*No ledger/)
  reading.mockRestore()
})

test('a prompt that waits for its agent is named before it is lost', async () => {
  const home = codexHome({ conversations: 4 })
  await wedge(home)
  const app = await testApp({ variables: { CODEX_HOME: home.path, TENDER_CODEX: currentCodex.binary } })
  const panes = [
    await app.open(app.agents.specOf('codex'), { prompt: 'Hello' }),
    await app.open(app.agents.specOf('codex')),
  ]
  await until(() => panes.every((pane) => !pane.isLive))
  expect(await workAtStake(app, { kind: 'app' })).toMatchObject([
    { id: expect.stringContaining(panes[0].id), cost: expect.stringContaining('first prompt') },
  ])
})

test('a profile comes before an agent with its id, and one that never ran is not resumed', async () => {
  const app = await testApp()
  const profile = { id: 'codex', name: 'Mine', command: IDLE, resumeArguments: ['--continue'] }
  await app.call('app.save-settings', { ...app.preferences.settings, profiles: [profile] })
  expect(app.agents.specOf('codex').agent).toBe('program')
  const pane = await app.open(app.agents.specOf('codex'), { cwd: join(tempFolder(), 'missing') })
  await until(() => pane.state === 'ended')
  expect(pane.saved.resume).toBeNull()
})

test('a new worktree does not take over the branch of one that git removed from the same folder', async () => {
  const repo = repository()
  const app = await testApp({ folder: repo.path })
  const path = (await app.tender('worktree', 'new', 'feat/x')).stdout.trim()
  repo.git(repo.path, 'worktree', 'remove', path)
  expect((await app.tender('worktree', 'new', 'feat-x')).stdout.trim()).toBe(path)
  expect(app.workbench.arrangement.workspaces.slice(1)).toMatchObject([
    { name: 'feat-x', worktree: { branch: 'feat-x' } },
  ])
})

test('a repository that git cannot read is not said to be none', async () => {
  const repo = repository()
  writeFileSync(join(repo.path, '.git/index'), 'damaged')
  const { changes } = await testApp({ folder: repo.path })
  await changes.follow()
  expect(changes.summaries).toMatchObject([{ problem: expect.stringContaining('index') }])
})
