import { readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { testApp } from '../app/fixtures/test-app.ts'
import { tender } from '../support/tender.ts'
import { LAYOUTS } from './fixtures/layouts.ts'
import { repository } from './fixtures/repository.ts'

test.each(Object.keys(LAYOUTS))('a worktree of %s is set up, listed, removed and restored in place', async (name) => {
  const repo = repository()
  const [folder, worktrees] = LAYOUTS[name](repo, join(dirname(repo.path), 'project'))
  const GIT_CONFIG_GLOBAL = join(dirname(repo.path), 'config')
  writeFileSync(GIT_CONFIG_GLOBAL, '[safe]\nbareRepository = explicit\n')
  const app = await testApp({ folder, variables: { GIT_CONFIG_GLOBAL } })
  const key = name.includes('submodule') ? folder : worktrees.replace(/\.worktrees$/, '')
  const setUp = { [key]: [process.execPath, '-e', "require('fs').writeFileSync('built', 'yes')"] }
  await app.preferences.save({ ...app.preferences.settings, setUp })

  const path = join(worktrees, 'x')
  expect(await app.tender('worktree', 'new', 'x')).toMatchObject({ code: 0, stdout: `${path}\n` })
  expect(JSON.parse((await app.tender('worktree', 'list', '--json')).stdout)).toContainEqual(
    expect.objectContaining({ path, branch: 'x' }),
  )
  expect(await app.tender('worktree', 'remove', 'x', '--discard', '--delete-branch')).toMatchObject({ code: 0 })
  expect(await app.tender('worktree', 'restore', 'x')).toMatchObject({ code: 0, stdout: `${path}\n` })
  expect(readFileSync(join(path, 'built'), 'utf8')).toBe('yes')
})

test("a worktree is not removed while its submodule has one, which needs the submodule's repository", async () => {
  const repo = repository()
  LAYOUTS['a submodule'](repo)
  const app = await testApp({ folder: repo.path })
  const outer = (await app.tender('worktree', 'new', 'outer')).stdout.trim()
  repo.git(outer, '-c', 'protocol.file.allow=always', 'submodule', 'update', '--init')
  const inner = (await tender(['worktree', 'new', 'inner'], app.env, join(outer, 'libs', 'sub'))).stdout.trim()
  writeFileSync(join(inner, 'draft'), 'mine')
  expect(await app.tender('worktree', 'remove', 'outer', '--discard')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(join(`${repo.path}-sub.worktrees`, 'inner')),
  })
  expect(repo.git(inner, 'status', '--porcelain')).toBe('?? draft\n')
})
