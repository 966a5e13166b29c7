import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { tender, tenderEnv } from '../test/support/tender.ts'
import { repository } from '../test/workspaces/fixtures/repository.ts'
import { launchApp } from './support/app.ts'
import { expect, SLOW, test } from './support/test.ts'

const button = (scope, name) => scope.getByRole('button', { name, exact: true })

test('Cancel takes a worktree back and leaves the next dialog open, and one made with plain git is opened under its repository', async () => {
  const repo = repository()
  const gate = join(repo.path, '.git', 'go')
  repo.git(repo.path, 'worktree', 'add', '-b', 'plain', `${repo.path}-plain`)
  writeFileSync(
    join(repo.path, '.git/hooks/post-checkout'),
    `#!/bin/sh\nuntil [ -e '${gate}' ]; do sleep 0.05; done\n`,
    { mode: 0o755 },
  )
  const app = await launchApp(tenderEnv(repo), repo.path)
  const dialog = app.page.getByRole('dialog')
  await app.command('New Worktree')
  await dialog.getByLabel('Branch').fill('regret')
  await app.page.keyboard.press('Enter')
  await expect.poll(() => existsSync(`${repo.path}.worktrees/regret`)).toBe(true)
  await button(dialog, 'Cancel').click()
  await app.command('New Worktree')
  await dialog.getByText('Worktrees that are not open').click()
  writeFileSync(gate, '')
  await expect
    .poll(() => [repo.git(repo.path, 'branch', '--list', 'regret'), existsSync(`${repo.path}.worktrees`)])
    .toEqual(['', false])

  await button(dialog, 'Open plain').click()
  await expect(app.page.getByRole('list', { name: /^Worktrees of/ }).getByTestId('changes')).toHaveText('plain')
})

test('a branch that stops being merged while the dialog is open has to be ticked again', SLOW, async () => {
  const repo = repository()
  const env = tenderEnv(repo)
  const app = await launchApp(env, repo.path)
  const path = (await tender(['worktree', 'new', 'work'], env, repo.path)).stdout.trim()
  const dialog = app.page.getByRole('dialog')
  await button(app.page.getByRole('navigation'), 'work').click()
  await app.command('Remove Workspace')
  await dialog.getByLabel('Delete the branch too').check()
  repo.git(path, 'commit', '--allow-empty', '-m', 'Late')
  await button(dialog, 'Remove').click()
  await expect(dialog).toContainText('It has changed since the list was shown, and has commits that are not in main.')
  await expect(dialog.getByLabel('Delete the branch too')).not.toBeChecked()
})
