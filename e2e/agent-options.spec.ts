import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { writeProgram } from '../test/support/programs.ts'
import { tender, tenderEnv } from '../test/support/tender.ts'
import { repository } from '../test/workspaces/fixtures/repository.ts'
import { launchApp } from './support/app.ts'
import { checkScreen } from './support/screens.ts'
import { expect, SLOW, test } from './support/test.ts'

test(
  'options come from a profile, both forms and the command, and a lost one is shown before a resume',
  SLOW,
  async () => {
    test.slow()
    const repo = repository()
    const bin = join(repo.env.HOME, 'bin')
    mkdirSync(bin)
    const source = `print('got ' + args.join('|') + ' as ' + process.env.WHO + '.'); report('idle:app=opencode:session=ses_1'); stay()`
    writeProgram(bin, 'opencode', source)
    const env = tenderEnv(repo, { PATH: bin + delimiter + repo.env.PATH })
    writeFileSync(join(repo.env.HOME, '.bash_profile'), `PATH='${env.PATH}'\n`)
    let app = await launchApp(env, repo.path)
    const dialog = app.page.getByRole('dialog')
    await expect(app.page.getByRole('button', { name: 'Start opencode' })).toBeVisible()

    await app.command('Settings')
    await dialog.getByRole('button', { name: 'Add an agent' }).click()
    await dialog.getByLabel('Agent name').fill('Planner')
    await dialog.getByLabel('Runs').selectOption('opencode')
    await dialog.getByLabel('Agent options').fill('--agent plan')
    await dialog.getByLabel('Variables').fill('WHO="at work"')
    await checkScreen(app, 'profile')
    await dialog.getByRole('button', { name: 'Save' }).click()
    await expect(dialog).toBeHidden()
    expect(JSON.parse(readFileSync(join(env.TENDER_DATA_DIR, 'settings.json'), 'utf8')).profiles).toMatchObject([
      { name: 'Planner', agent: 'opencode', arguments: ['--agent', 'plan'], variables: { WHO: 'at work' } },
    ])

    const typed = await app.newShell()
    await typed.run('opencode --pure --password hunter2')
    await expect.poll(() => readFileSync(join(env.TENDER_DATA_DIR, 'workbench.json'), 'utf8')).toContain('--password')

    await app.command('New Agent')
    await dialog.getByLabel('Agent', { exact: true }).selectOption({ label: 'Planner' })
    await dialog.getByLabel('Options').fill('-m "a b')
    await dialog.getByRole('button', { name: 'Start' }).click()
    await expect(dialog.getByRole('alert')).toHaveText('A " is opened and never closed.')
    await dialog.getByLabel('Options').fill('-m "a b" --password hunter2')
    await checkScreen(app, 'new-agent')
    const pane = await app.newPane(() => dialog.getByRole('button', { name: 'Start' }).click())
    await pane.shows('got --agent|plan|-m|a b|--password|hunter2 as at work.')

    await app.command('New Worktree')
    await dialog.getByLabel('Branch').fill('form')
    await dialog.getByLabel('Agent', { exact: true }).selectOption('opencode')
    await dialog.getByLabel('Options').fill('--mini')
    await checkScreen(app, 'new-worktree')
    await (await app.newPane(() => dialog.getByRole('button', { name: 'Create' }).click())).shows('got --mini as')
    const made = await tender(
      ['worktree', 'new', 'cli', '--agent', 'planner', '--json', '--', '--auto'],
      env,
      repo.path,
    )
    const read = async (id) => (await tender(['pane', 'read', id], env)).stdout
    await expect.poll(() => read(JSON.parse(made.stdout).pane)).toContain('got --agent|plan|--auto as at work.')

    await app.terminate()
    app = await launchApp(env)
    const focus = (paneId) => app.page.evaluate((id) => window.tender.call('pane.focus', { paneId: id }), paneId)
    await focus(typed.id)
    await expect(app.pane(typed.id).notice).toContainText('Not stored, in case of a secret: --password.')
    await checkScreen(app, 'offer')
    await focus(pane.id)
    await expect(app.pane(pane.id).notice).toContainText('Not stored, in case of a secret: --password.')
    await checkScreen(app, 'options-missing')
    await app.pane(pane.id).notice.getByRole('button', { name: 'Go on without' }).click()
    await app.pane(pane.id).shows('got --agent|plan|-m|a b|--session|ses_1 as at work.')
  },
)
