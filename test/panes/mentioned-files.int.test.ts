import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { enter, shows, testApp } from '../app/fixtures/test-app.ts'
import { canMountFuse, networkDisk } from '../support/network-disk.ts'
import { typed } from '../support/programs.ts'
import { isPosix } from '../support/systems.ts'

test.runIf(isPosix)('a path is looked for where the program now is, and then where its shell is', async () => {
  const app = await testApp()
  const inProject = (path) => join(app.workspace.path, path)
  mkdirSync(inProject('one/two'), { recursive: true })
  for (const name of ['top.ts', 'one/a.ts', 'one/b.ts', 'one/two/a.ts']) writeFileSync(inProject(name), '')
  const pane = await app.shell()
  enter(pane, `cd one; ${typed("process.chdir('two'); print('moved' + 1); stay()")}`)
  await shows(pane, 'moved1')
  const paths = ['a.ts', 'b.ts', 'top.ts', '../two', '~/.bashrc', inProject('top.ts'), '/dev/null', 'a\0']
  expect(await app.call('pane.find-files', { paneId: pane.id, paths })).toEqual([
    inProject('one/two/a.ts'),
    inProject('one/b.ts'),
    null,
    null,
    join(app.env.HOME, '.bashrc'),
    inProject('top.ts'),
    null,
    null,
  ])

  rmSync(inProject('top.ts'))
  await expect(app.call('pane.open-file', { paneId: pane.id, path: inProject('top.ts') })).rejects.toThrow(
    'no longer there',
  )
})

test.runIf(canMountFuse())('paths on a dead mount are no links, and hold up no other', async () => {
  const disk = await networkDisk()
  const app = await testApp()
  const pane = await app.shell()
  symlinkSync(disk.folder(1), join(app.workspace.path, 'link.ts'))
  await disk.become('silent')
  const find = (paths) => app.call('pane.find-files', { paneId: pane.id, paths })
  const dead = ['link.ts', ...[1, 2, 3, 4, 5, 6].map((number) => join(disk.folder(number), 'a.ts'))]
  const waiting = find(dead)
  expect(await find(['~/.bashrc'])).toEqual([join(app.env.HOME, '.bashrc')])
  expect(await waiting).toEqual(dead.map(() => null))
})
