import { randomUUID } from 'node:crypto'
import { mkdirSync, writeFileSync } from 'node:fs'
import { stat } from 'node:fs/promises'
import { join } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { beforeEach, expect, test } from 'vitest'
import { readProjectLayers } from '../../src/main/codex/home/project-layers.ts'
import { withinTree } from '../../src/main/workspaces/worktrees/files.ts'
import { notRunningText } from '../../src/shared/words/panes.ts'
import { enter, PROMPT, shows, testApp } from '../app/fixtures/test-app.ts'
import { processes } from '../hosts/stand-ins/this-system.js'
import { currentCodex } from '../support/codex-versions.ts'
import { canMountFuse, NEEDS_FUSE, networkDisk } from '../support/network-disk.ts'
import { node } from '../support/programs.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { until } from '../support/until.ts'
import { repository } from './fixtures/repository.ts'

beforeEach(({ skip }) => skip(!canMountFuse(), NEEDS_FUSE))

const REMOVAL = { consent: null, deleteBranch: false, keepFolder: false, agreed: [] }

const waits = (pane) => until(() => pane.view.phase.kind === 'waiting-for-folder')

async function shellIn(app, folder: string) {
  const { id } = await app.workbench.openFolder(folder)
  return app.workbench.openPane({ workspaceId: id, spec: { kind: 'shell' }, focus: false })
}

test('many panes restored on a dead mount wait, hold up nothing else, and start when it answers', async () => {
  const disk = await networkDisk()
  const first = await testApp({ folder: repository().path })
  // Three times as many as Node has threads for files.
  for (let number = 0; number < 12; number++) await shellIn(first, disk.folder(number))
  await first.end()
  await disk.become('silent')

  const app = await first.restart()
  const [closed, dropped, ...others] = app.workbench.panes
  await Promise.all(app.workbench.panes.map(waits))
  expect(closed.view.phase).toEqual({ kind: 'waiting-for-folder', folder: disk.folder(0) })
  expect(notRunningText(closed.view.phase)).toContain(`${disk.folder(0)} does not answer`)
  await app.changes.follow()
  await app.shell()
  writeFileSync(join(app.workspace.path, 'new.txt'), 'one\n')
  expect(await app.changes.summaryOf(app.workspace.id)).toMatchObject({ files: 1, problem: null })

  expect((await app.tender('pane', 'close', closed.id)).code).toBe(0)
  const workspaceId = dropped.workspace.id
  expect(await app.call('workspace.remove', { ...REMOVAL, workspaceId })).toEqual({ kind: 'removed' })

  await disk.become('answering')
  for (const pane of others) await shows(pane, PROMPT)
})

test('when a mount dies under the app, what needs it is refused by name, and the rest goes on', async () => {
  const disk = await networkDisk()
  const app = await testApp()
  const running = await shellIn(app, disk.folder(1))
  await shows(running, PROMPT)
  const workspaceId = running.workspace.id
  await disk.become('silent')

  const refusals = await Promise.allSettled([
    app.call('workspace.open', { folder: disk.folder(2), focus: true }),
    app.call('worktree.choices', { where: { workspaceId } }),
    app.call('task.launch', { workspaceId, name: 'dev', command: node('stay()'), healthUrl: null }),
    readProjectLayers(app.run.hosts.local, disk.folder(1), app.env.HOME, []),
    app.tender('pane', 'open', '--workspace', disk.folder(2)).then(({ stderr }) => Promise.reject(stderr)),
  ])
  expect(refusals.map(({ reason }) => String(reason))).toEqual(
    [2, 1, 1, 1, 2].map((number) => expect.stringContaining(`${disk.folder(number)} does not answer`)),
  )
  expect(await app.call('workspace.open', { folder: disk.folder(1), focus: true })).toBe(workspaceId)

  const split = { besidePaneId: running.id, direction: 'right' }
  await waits(await app.workbench.openPane({ workspaceId, spec: { kind: 'shell' }, split, focus: true }))
  const other = await app.shell()
  enter(other, 'echo kept$((1 + 1))')
  await shows(other, 'kept2')
  const again = await app.restart()
  await shows(again.workbench.pane(other.id), 'kept2')
})

test('Codex panes whose home is on a dead mount wait for it, and hold up nothing else', async () => {
  const disk = await networkDisk()
  const app = await testApp({ variables: { CODEX_HOME: disk.folder(1), TENDER_CODEX: currentCodex.executable } })
  await disk.become('silent')
  const panes = await Promise.all(Array.from({ length: 6 }, () => app.open(app.agents.specOf('codex'))))
  await Promise.all(panes.map(waits))
  expect(panes[0].view.phase.folder).toBe(disk.folder(1))
  await app.shell()

  await disk.become('answering')
  await until(() => panes.every((pane) => pane.view.phase.kind !== 'waiting-for-folder'))
})

test('no agent has its conversations read on a dead mount', async () => {
  const disk = await networkDisk()
  const app = await testApp()
  await disk.become('silent')
  const account = { hostId: 'local', path: disk.folder(1) }
  for (const agent of ['codex', 'claude', 'gemini', 'opencode']) {
    await expect(app.conversations.stateOf({ agent, account, id: randomUUID() })).rejects.toThrow('does not answer')
  }
})

test('a look at many folders of a mount that has just died leaves threads for other files', async () => {
  const disk = await networkDisk()
  const { run } = await testApp()
  await disk.become('silent')
  const paths = Array.from({ length: 8 }, (_, number) => `folder ${number}/file`)
  const looking = withinTree(run.hosts.local, disk.path, paths)
  await setImmediate()
  expect((await stat(tempFolder())).isDirectory()).toBe(true)
  await disk.become('answering')
  expect(await looking).toEqual(paths)
})

test('a folder of the PATH that does not answer is passed over', async () => {
  const disk = await networkDisk()
  const app = await testApp()
  await disk.become('silent')
  const env = { PATH: `${disk.folder(1)}:/usr/bin` }
  const found = await Promise.all(Array.from({ length: 8 }, () => app.run.hosts.local.which('env', env)))
  expect(new Set(found)).toEqual(new Set(['/usr/bin/env']))
})

test('a pane stops waiting for a dead mount that has been lazily unmounted', async () => {
  const dead = await networkDisk(tempFolder('a b'))
  const app = await testApp()
  const pane = await shellIn(app, dead.folder(1))
  await shows(pane, PROMPT)

  await dead.become('silent')
  pane.start()
  await waits(pane)
  await dead.become('detached')
  await until(() => pane.state === 'ended')
  expect(pane.view.phase.cause).toBe(`The folder ${dead.folder(1)} does not exist.`)
})

test('a git that waits on a dead mount inside a workspace is ended by the quit', async () => {
  const { path } = repository()
  mkdirSync(join(path, 'share'))
  const disk = await networkDisk(join(path, 'share'))
  const app = await testApp({ folder: path })
  await disk.become('silent')
  void app.changes.follow()
  const gits = () =>
    processes().filter(({ words }) => [path, '--others'].every((word) => words('cmdline').includes(word)))
  await until(() => gits().length > 0)
  await app.end()
  // Well short of the time limit of a look, which would end it too.
  await until(() => gits().length === 0, { timeoutMs: 5000 })
  expect(app.run.logged).not.toContain('Could not stop looking at changes')
})

test('a worktree on a dead mount is not deleted, and can be taken off the list', async () => {
  const disk = await networkDisk()
  const app = await testApp()
  const worktree = { repository: disk.folder(1), branch: 'try' }
  const { id: workspaceId } = app.workbench.addWorktree({
    name: 'try',
    hostId: 'local',
    path: disk.folder(2),
    worktree,
  })
  await disk.become('silent')
  expect(await app.call('workspace.remove', { ...REMOVAL, workspaceId })).toEqual({
    kind: 'refused',
    reasons: [{ kind: 'failed', cause: expect.stringContaining('does not answer') }],
  })
  expect(await app.call('workspace.remove', { ...REMOVAL, workspaceId, keepFolder: true })).toEqual({ kind: 'removed' })
})
