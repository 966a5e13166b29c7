import { appendFileSync, existsSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { makeWorktrees } from '../../src/main/workspaces/worktrees/make.ts'
import { testRun } from '../process/fixtures/test-run.ts'
import { folderWorkspace } from '../tasks/fixtures/test-tasks.ts'
import { LAYOUTS } from './fixtures/layouts.ts'
import { repository } from './fixtures/repository.ts'

test.each(Object.keys(LAYOUTS))(
  'worktrees of %s lie in plain sight, under safe.bareRepository=explicit',
  async (name) => {
    const [run, repo] = [await testRun(), repository()]
    const [folder, expected] = LAYOUTS[name](repo, join(dirname(repo.path), 'project'))
    const env = { ...repo.env, GIT_CONFIG_GLOBAL: join(dirname(repo.path), 'config') }
    appendFileSync(env.GIT_CONFIG_GLOBAL, '[safe]\nbareRepository = explicit\n')
    const make = (from, branch, more = {}) =>
      makeWorktrees(run, { workspace: folderWorkspace(from), branches: [branch], env, ...more })

    const [first] = await make(folder, 'one')
    const [second] = await make(first.path, 'two', { attempts: 2 })
    expect([first.path, second.path]).toEqual([join(expected, 'one'), join(expected, 'two-1')])
    expect(readFileSync(join(second.path, 'README'), 'utf8').trim()).toBe('hello')

    const cancel = new AbortController()
    run.children.on('change', () => existsSync(join(expected, 'three')) && cancel.abort())
    await expect(make(folder, 'three', { signal: cancel.signal })).rejects.toThrow('No worktree or branch was left')
    expect([repo.git(first.path, 'branch', '--list', 'three'), existsSync(join(expected, 'three'))]).toEqual([
      '',
      false,
    ])
  },
)
