import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createPackage } from '@electron/asar'
import { tempFolder } from '../test/support/temp-folder.ts'
import { tender, tenderEnv, withoutWaits } from '../test/support/tender.ts'
import { repository } from '../test/workspaces/fixtures/repository.ts'
import { filesIn } from '../test/workspaces/fixtures/tree-state.ts'
import { launchApp } from './support/app.ts'
import { expect, test } from './support/test.ts'

test('a file named *.asar is copied, counted, kept, restored and deleted like any other', async () => {
  const [repo, packed] = [repository(), tempFolder()]
  writeFileSync(join(packed, 'main.js'), 'start()')
  writeFileSync(join(repo.path, '.git/info/exclude'), 'included.asar\nnode_modules\n')
  writeFileSync(join(repo.path, '.worktreeinclude'), 'included.asar\n')
  await createPackage(packed, join(repo.path, 'included.asar'))
  const env = tenderEnv(repo)
  await launchApp(env, repo.path)
  const worktree = (...args) => tender(['worktree', ...args], env, repo.path).then(withoutWaits)

  const made = await worktree('new', 'packed')
  expect(made).toMatchObject({ code: 0, stderr: '' })
  const path = made.stdout.trim()
  await createPackage(packed, join(path, 'app.asar'))
  writeFileSync(join(path, 'no archive.asar'), 'one\ntwo\n')
  mkdirSync(join(path, 'folder.asar'))
  writeFileSync(join(path, 'folder.asar/inside'), 'three\n')
  const before = filesIn(path)
  expect(before['included.asar']).toBe(filesIn(repo.path)['included.asar'])
  expect(JSON.parse((await worktree('list', '--json')).stdout)).toMatchObject([{ changes: { added: 3 } }])

  await createPackage(packed, join(path, 'node_modules/electron/default_app.asar'))
  expect(await worktree('remove', 'packed', '--discard')).toMatchObject({ code: 0, stderr: '' })
  expect(existsSync(`${repo.path}.worktrees`)).toBe(false)
  expect(await worktree('restore', 'packed')).toMatchObject({ code: 0 })
  expect([filesIn(path), readdirSync(join(repo.path, '.git/tender/removed'))]).toEqual([before, []])
})
