import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { codexHome, offlineConfig } from '../test/support/codex-home.ts'
import { stubModel, userTexts } from '../test/support/stub-model.ts'
import { tender, tenderEnv } from '../test/support/tender.ts'
import { repository } from '../test/workspaces/fixtures/repository.ts'
import { treeState } from '../test/workspaces/fixtures/tree-state.ts'
import { launchApp } from './support/app.ts'
import { checkScreen } from './support/screens.ts'
import { expect, SLOW, test } from './support/test.ts'

const PROMPT = '- Say <b>hello</b> in $HOME'
const EDIT = String.raw`printf 'export const port = %s\n' "$TENDER_PORT" > '<i>port.js' && echo "attempt $TENDER_PORT" >> README`
const SERVE = `http.createServer((_, to) => to.end(fs.readFileSync('.env'))).listen(process.env.TENDER_PORT, '127.0.0.1', () => console.log('At ' + ['http', '//localhost', ''].join(':') + process.env.TENDER_PORT + '/.'))`

const button = (scope, name) => scope.getByRole('button', { name, exact: true })

test('one prompt goes to three worktrees, whose work is served, read, merged, removed and restored', SLOW, async () => {
  const [repo, model] = [repository(), await stubModel()]
  const home = codexHome({ model })
  writeFileSync(
    join(home.path, 'config.toml'),
    `${offlineConfig(model.url, repo.path)}sandbox_mode = "danger-full-access"\napproval_policy = "never"\n`,
  )
  for (const [name, text] of Object.entries({
    '.gitignore': '.env\nbuilt\n',
    '.worktreeinclude': '.env\n',
    '.env': 'KEY=1',
  }))
    writeFileSync(join(repo.path, name), text)
  repo.git(repo.path, 'add', '.')
  repo.git(repo.path, 'commit', '-m', 'Ignore')
  // Each edit is held back until all three have asked, so that no Codex takes another's reply.
  const asked = Promise.withResolvers()
  model.script(...[1, 2, 3].map(() => asked.promise))
  const env = tenderEnv(home)
  const app = await launchApp(env, repo.path)
  const { page } = app
  const [dialog, sidebar] = [page.getByRole('dialog'), page.getByRole('navigation', { name: 'Workspaces' })]

  await app.command('New Worktree')
  await dialog.getByLabel('Branch').fill('try')
  await dialog.getByLabel('Agent').selectOption('codex')
  await dialog.getByLabel('Attempts').fill('3')
  await dialog.getByLabel('First prompt').fill(PROMPT)
  await dialog.getByLabel('Set-up command').fill('cp .env built')
  await checkScreen(app, 'new-worktree')
  await button(dialog, 'Create').click()
  await expect.poll(() => model.requests.filter((request) => userTexts(request).includes(PROMPT))).toHaveLength(3)
  await app.command('Show Changes')
  await expect(page.getByRole('status').filter({ hasText: 'No changes against main' })).toBeVisible()
  asked.resolve({ shell: EDIT })
  await expect(sidebar.getByText('Done')).toHaveCount(3)
  await expect(sidebar.getByRole('list', { name: /^Worktrees of/ }).getByTestId('changes')).toHaveText(
    Array(3).fill(/\+2 −0/),
  )

  const trees = JSON.parse((await tender(['worktree', 'list', '--json'], env, repo.path)).stdout)
  expect(new Set(trees.map(({ port }) => port)).size).toBe(3)
  for (const [at, { path, port }] of trees.entries()) {
    await tender(
      ['task', 'start', '--name', 'web', '--health', `http://127.0.0.1:${port}/`, '--', 'node', '-e', SERVE],
      env,
      path,
    )
    expect(await tender(['task', 'status', 'web', '--wait', '60'], env, path)).toMatchObject({ code: 0 })
    expect(readFileSync(join(path, 'built'), 'utf8')).toBe('KEY=1')
    await sidebar
      .getByTestId('changes')
      .nth(at + 1)
      .click()
    const diff = page.getByTestId('diff').filter({ visible: true })
    await page.getByRole('option', { name: '<i>port.js' }).click()
    await expect(diff).toContainText(`export const port = ${port}`)
    await expect(diff.locator('.tok-keyword').first()).toHaveText('export')
    await page.keyboard.press('ArrowDown')
    await expect(diff.locator('[data-kind=added]')).toContainText([`attempt ${port}`])
  }
  const last = trees[2]
  writeFileSync(join(last.path, 'README'), 'hello again\n')
  await expect(page.getByTestId('diff').filter({ visible: true })).toContainText('hello again')
  await sidebar.getByRole('button', { name: 'web' }).last().click()
  await button(dialog, 'Watch in a pane').click()
  await expect(page.getByRole('link')).toHaveText([`http://127.0.0.1:${last.port}/`, `http://localhost:${last.port}/`])
  await checkScreen(app, 'three-worktrees')

  repo.git(trees[0].path, 'add', '.')
  repo.git(trees[0].path, 'commit', '-m', 'The best')
  repo.git(repo.path, 'merge', 'try-1')
  repo.git(last.path, 'commit', '-am', 'Half of it')
  const before = treeState(repo.git, last.path)
  for (const [at, { branch, path }] of trees.entries()) {
    mkdirSync(join(path, 'node_modules'))
    await button(sidebar, branch).click()
    await app.command('Remove Workspace')
    await expect(dialog).toContainText(`${branch} ${at < 2 ? 'are merged into' : 'has commits that are not in'} main.`)
    await expect(dialog.getByRole('region', { name: 'ignored files are kept' })).toHaveText('.env\nbuilt')
    await expect(dialog.getByRole('region', { name: 'These are not kept' })).toHaveText('node_modules/')
    if (at > 0) await dialog.getByLabel('Discard uncommitted work').check()
    await dialog.getByLabel('Delete the branch too').check()
    if (at === 2) await checkScreen(app, 'remove-worktree')
    await button(dialog, 'Remove').click()
    await expect(dialog).toBeHidden()
    expect(existsSync(path)).toBe(false)
  }
  expect(repo.git(repo.path, 'branch')).toBe('* main\n')
  repo.git(repo.path, 'reflog', 'expire', '--expire=now', '--all')
  repo.git(repo.path, 'gc', '--prune=now')

  await button(page, 'Undo').last().dblclick()
  await expect(button(sidebar, 'try-3')).toHaveAttribute('aria-current', 'true')
  expect(treeState(repo.git, last.path)).toEqual(before)
  await expect(page.locator('.toast[data-tone=error]')).toHaveCount(0)
  await app.command('Removed Worktrees')
  await expect(dialog.getByRole('listitem')).toHaveText([/try-2.*with 2 uncommitted files/, /try-1/])
  await checkScreen(app, 'removed-worktrees')
  await button(dialog, 'Restore try-2').click()
  await expect(button(sidebar, 'try-2')).toBeVisible()
})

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
