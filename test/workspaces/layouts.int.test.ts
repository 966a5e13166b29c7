// Repositories whose git folder is not the `.git` of a main worktree.
import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { makeWorktrees } from '../../src/main/workspaces/worktrees/make.ts'
import { testRun } from '../process/fixtures/test-run.ts'
import { folderWorkspace } from '../tasks/fixtures/test-tasks.ts'
import { repository } from './fixtures/repository.ts'

function withSubmodule({ path, git }) {
  git(path, '-c', 'protocol.file.allow=always', 'submodule', 'add', repository().path, 'libs/sub')
  git(path, 'commit', '-m', 'Add a submodule')
}

/** Each gives the folder to ask in, and the one that its worktrees belong in. */
const LAYOUTS = {
  'a submodule'(repo) {
    withSubmodule(repo)
    return [join(repo.path, 'libs', 'sub'), `${repo.path}-sub.worktrees`]
  },
  'a submodule of a worktree'(repo) {
    const { path, git } = repo
    withSubmodule(repo)
    const outer = join(`${path}.worktrees`, 'outer')
    git(path, 'worktree', 'add', outer)
    git(outer, '-c', 'protocol.file.allow=always', 'submodule', 'update', '--init')
    return [join(outer, 'libs', 'sub'), `${path}-sub.worktrees`]
  },
  'a worktree of a .bare layout'({ path, git }, project) {
    git(path, 'clone', '--bare', path, join(project, '.bare'))
    writeFileSync(join(project, '.git'), 'gitdir: ./.bare\n')
    git(project, 'worktree', 'add', 'main')
    return [join(project, 'main'), `${project}.worktrees`]
  },
  'the top of a .bare layout'(repo, project) {
    return [project, LAYOUTS['a worktree of a .bare layout'](repo, project)[1]]
  },
  'a worktree of a bare repository'({ path, git }, project) {
    git(path, 'clone', '--bare', path, `${project}.git`)
    git(path, `--git-dir=${project}.git`, 'worktree', 'add', project, 'main')
    return [project, `${project}.git.worktrees`]
  },
  'a repository with a separate git folder'({ path, git }, project) {
    mkdirSync(`${project}-store`)
    git(path, 'clone', `--separate-git-dir=${join(`${project}-store`, 'git')}`, path, project)
    return [project, `${project}.worktrees`]
  },
}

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
