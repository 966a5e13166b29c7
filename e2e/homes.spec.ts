import { existsSync, readdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { codexHome } from '../test/support/codex-home.ts'
import { ageLease, backfillRow, threadCount } from '../test/support/codex-index.ts'
import { tempFolder } from '../test/support/temp-folder.ts'
import { tenderEnv } from '../test/support/tender.ts'
import { wedge } from '../test/support/wedge.ts'
import { CODEX_IS_UP, launchApp } from './support/app.ts'
import { appOnNewHome } from './support/new-home.ts'
import { checkScreen } from './support/screens.ts'
import { expect, SLOW, test } from './support/test.ts'

test(
  'an added home is supervised by itself, defers its calls, survives a restart, and leaves the list whole',
  SLOW,
  async () => {
    const work = codexHome({ conversations: 6, name: 'work' })
    await wedge(work)
    const lease = backfillRow(work)
    const first = await appOnNewHome()
    await first.command('Codex Homes')
    const add = async (path) => {
      await first.page.getByLabel('Add an existing home').fill(path)
      await first.page.keyboard.press('Enter')
    }
    await add(`${work.path}-typo`)
    await expect(first.page.getByRole('dialog')).toContainText(`${work.path}-typo does not exist`)
    await add(` ${work.path} `)
    await expect(first.page.getByTestId('home-status')).toHaveCount(2)
    await first.quit()

    const app = await launchApp(first.env)
    await expect(app.page.getByTestId('home-status').first()).toHaveAttribute('data-state', 'ready')
    await expect(app.page.getByTestId('home-status').last()).toHaveAttribute('data-phase', 'waiting')
    await app.command('Codex Homes')
    const row = app.page.getByRole('region', { name: 'work' })
    await expect(row).toContainText('6 conversations')
    await expect(row).toContainText(`process ${app.pid}`)
    await row.getByRole('button', { name: 'Trust this folder' }).click()
    await expect(row.getByText('Deferred until the index is ready.')).toHaveCount(3)
    expect(backfillRow(work)).toEqual(lease)

    ageLease(work, 0)
    await expect(row).toContainText('Its model provider needs no sign-in.')
    await expect(row).toContainText('Trusted.')
    expect(readFileSync(join(work.path, 'config.toml'), 'utf8')).toContain(first.home.project)
    await row.getByText('Timeline').click()
    await expect(row.getByRole('listitem')).toContainText([
      'Supervising',
      'Started Codex to finish the index',
      'The index is ready',
    ])

    const pane = await app.newPane(() => row.getByRole('button', { name: 'New Codex' }).click())
    await pane.shows(CODEX_IS_UP)
    await expect(pane.element).toHaveAccessibleName('Codex on work')
    await app.command('Codex Homes')
    await row.getByRole('button', { name: 'Remove from list' }).click()
    await expect(app.page.getByTestId('home-status')).toHaveCount(1)
    expect(threadCount(work)).toBe(6)
  },
)

test('a managed home gets a short path and an index, and signs in through a pane', async () => {
  // A real browser would outlive the test.
  const app = await appOnNewHome({}, { BROWSER: 'true' })
  await app.command('Codex Homes')
  await app.page.getByLabel('Create a home for another account').fill('<b>Side</b> job')
  await app.page.keyboard.press('Enter')
  const row = app.page.getByRole('region', { name: '<b>Side</b> job' })
  await expect(app.page.getByTestId('home-status').last()).toContainText('<b>Side</b> job: ready')
  const folder = await row.getByRole('definition').first().innerText()
  expect(folder.length).toBeLessThan(app.env.TENDER_DATA_DIR.length + 10)
  expect(existsSync(join(folder, 'state_5.sqlite'))).toBe(true)

  const pane = await app.newPane(() => row.getByRole('button', { name: 'Sign in' }).click())
  await pane.shows('Starting local login server')
})

test('a folder that Codex has never used is added only on the word of the user, and errors are in sight', async () => {
  // Made first, so that it is removed only after the app has ended.
  const folder = tempFolder()
  const app = await appOnNewHome()
  await app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setContentSize(800, 420))
  writeFileSync(join(folder, 'config.toml'), 'title = "My site"\n')
  await app.command('Codex Homes')
  const submit = async (label, text, answer) => {
    await app.page.getByLabel(label).fill(text)
    await app.page.keyboard.press('Enter')
    await expect(app.page.getByRole('alert').filter({ hasText: answer })).toBeInViewport({ ratio: 0.9 })
  }
  await submit('Add an existing home', '  ', "Type the home's folder")
  await submit('Create a home', ' ', 'Give the home a name')
  await submit('Create a home', 'system', 'There is a home named system already')
  await submit('Add an existing home', `"${folder}"`, `Codex has never used ${folder}`)
  await checkScreen(app, 'unused-folder')
  expect(readdirSync(folder)).toEqual(['config.toml'])

  await app.page.getByRole('button', { name: 'Make it a Codex home' }).click()
  await expect(app.page.getByTestId('home-status').nth(1)).toHaveAttribute('data-state', 'ready')
})

test(
  'a double click removes one home, and its pane keeps its name and starts again when it is back',
  SLOW,
  async () => {
    const homes = [codexHome({ conversations: 1, name: 'work' }), codexHome({ conversations: 1, name: 'work' })]
    const first = await appOnNewHome()
    const call = (...sent) => first.page.evaluate((args) => window.tender.call(...args), sent)
    for (const { path } of homes) await call('home.add', { path })
    await call('home.create', { name: 'Side job' })
    const names = (app) => app.page.getByTestId('home-status')
    await expect(names(first)).toHaveText(['Codex: ready', 'work: ready', 'work 2: ready', 'Side job: ready'])
    await first.command('Codex Homes')
    const row = (name) => first.page.getByRole('region', { name, exact: true })
    const { id } = await first.newPane(() => row('work').getByRole('button', { name: 'New Codex' }).click())
    await first.pane(id).shows(CODEX_IS_UP)

    await first.command('Codex Homes')
    await expect(first.page.getByText(/Not signed in|needs no sign-in/)).toHaveCount(4)
    await expect(first.page.getByText('Asking Codex…')).toHaveCount(0)
    await row('work').getByRole('button', { name: 'Remove from list' }).click()
    await expect(names(first)).toHaveCount(3)
    // The second half of a double click, which finds the next home's button under the pointer.
    await row('work 2').getByRole('button', { name: 'Remove from list' }).dispatchEvent('click', { detail: 2 })
    await row('Side job').getByRole('button', { name: 'Remove from list' }).click()
    await expect(names(first)).toHaveText(['Codex: ready', 'work 2: ready'])
    await first.quit()

    const app = await launchApp(first.env)
    const pane = app.pane(id)
    await expect(pane.notice).toHaveAttribute('data-kind', 'home-removed')
    await expect(pane.element).toHaveAccessibleName('Codex on work')
    await checkScreen(app, 'home-removed')
    await app.command('Codex Homes')
    await app.page.getByText('Removed from the list (2)').click()
    await checkScreen(app, 'removed-homes')
    await app.page.getByRole('button', { name: 'Add back Side job' }).click()
    await app.page.getByLabel('Add an existing home').fill(homes[0].path)
    await app.page.keyboard.press('Enter')
    await expect(pane.element).toHaveAttribute('data-phase', 'running')
    await expect(names(app)).toHaveText(['Codex: ready', 'work 2: ready', 'Side job: ready', 'work: ready'])
  },
)

test('a pane on a missing home starts by itself when the home is back', SLOW, async () => {
  const home = codexHome()
  const path = join(tempFolder(), 'on another disk')
  const app = await launchApp(tenderEnv(home, { CODEX_HOME: path }), home.project)
  const pane = await app.newCodex()
  await expect(pane.notice).toHaveAttribute('data-kind', 'home-missing')
  symlinkSync(home.path, path)
  await pane.shows(CODEX_IS_UP)
  await expect(app.page.getByTestId('home-status')).toHaveText('Codex: ready')
})

test('a home can be renamed, and located from its pane after a move', SLOW, async () => {
  const work = codexHome({ conversations: 1, name: 'work' })
  const first = await appOnNewHome()
  await first.page.evaluate((path) => window.tender.call('home.add', { path }), work.path)
  await first.command('Codex Homes')
  const row = first.page.getByRole('region', { name: 'work', exact: true })
  const { id } = await first.newPane(() => row.getByRole('button', { name: 'New Codex' }).click())
  await first.pane(id).shows(CODEX_IS_UP)
  await first.command('Codex Homes')
  await expect(row).toContainText('Its model provider needs no sign-in.')
  await row.getByRole('button', { name: 'Rename…' }).click()
  await first.page.keyboard.press('Escape')
  await row.getByRole('button', { name: 'Rename…' }).click()
  await first.page.keyboard.type('system\n')
  await expect(row.getByRole('alert')).toContainText('There is a home named system already')
  await checkScreen(first, 'rename-home')
  await row.getByLabel('New name').fill('Day job')
  await first.page.keyboard.press('Enter')
  await expect(first.page.getByTestId('home-status').last()).toContainText('Day job')
  await expect(first.pane(id).element).toHaveAttribute('aria-label', 'Codex on Day job')
  await first.quit()

  renameSync(work.path, `${work.path} moved`)
  const app = await launchApp(first.env)
  const pane = app.pane(id)
  await pane.notice.getByRole('button', { name: 'Locate…' }).click()
  await app.page.keyboard.type(`${work.project}\n`)
  await expect(pane.notice).toContainText('Codex has never used')
  await checkScreen(app, 'locate-home')
  await pane.notice.getByLabel('Where is Day job now?').fill(`${work.path} moved`)
  await app.page.keyboard.press('Enter')
  await pane.shows(CODEX_IS_UP)
})
