import { readFileSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { acceleratorOf } from '../src/shared/commands.ts'
import { keyText } from '../src/shared/keys/key-names.ts'
import { codexHome } from '../test/support/codex-home.ts'
import { AGENT_PROGRAMS } from '../test/support/other-agents.ts'
import { node, typed } from '../test/support/programs.ts'
import { tenderEnv } from '../test/support/tender.ts'
import { launchApp, PROMPT } from './support/app.ts'
import { keysOf } from './support/keys.ts'
import { checkBothSizes, checkScreen } from './support/screens.ts'
import { expect, SLOW, test } from './support/test.ts'

test('the app starts in the dark theme with no error, and without Codex leads with another agent', SLOW, async () => {
  const home = codexHome()
  const PATH = [home.env.PATH, AGENT_PROGRAMS].join(delimiter)
  const env = tenderEnv(home, { PATH, TENDER_CODEX: join(home.project, 'no-codex') })
  writeFileSync(join(env.TENDER_DATA_DIR, 'settings.json'), '{ "version": 1, "theme": "dark" }')
  const { page } = await launchApp(env)
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark')

  // The window takes on the theme as the page loads. Here the page always hears of that before it has a state.
  await page.addInitScript(`{
    const dark = matchMedia('(prefers-color-scheme: dark)')
    window.matchMedia = ((real) => (query) => (query === dark.media ? dark : real(query)))(matchMedia)
    addEventListener('DOMContentLoaded', () => dark.dispatchEvent(new Event('change')))
  }`)
  await page.reload()
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark')
  await expect(page.locator('.welcome li', { hasText: 'Start Claude Code' }).locator('kbd')).not.toBeEmpty()
})

test('keys, colours and the default agent follow the file and the Settings screen at once', SLOW, async () => {
  const home = codexHome()
  const env = tenderEnv(home, { PATH: [home.env.PATH, AGENT_PROGRAMS].join(delimiter) })
  const file = join(env.TENDER_DATA_DIR, 'settings.json')
  const usual = (id) => acceleratorOf(id, process.platform)
  const shown = (id) => keyText(usual(id), process.platform)
  const app = await launchApp(env, home.project)
  const { page, electron } = app
  const dialog = page.getByRole('dialog')
  const button = (name) => page.getByRole('button', { name, exact: true })
  const menuItem = (id) =>
    electron.evaluate(({ Menu }, itemId) => {
      const item = Menu.getApplicationMenu().getMenuItemById(itemId)
      return item && [item.label, item.accelerator ?? 'none'].join(' ')
    }, id)
  const starts = page.locator('.welcome li', { hasText: /^Start (?!an agent)/ })
  await expect(starts).toHaveText([
    `Start Codex${shown('new-default-agent')}`,
    /Claude Code$/,
    /Gemini CLI$/,
    /opencode$/,
  ])

  await test.step('the file', async () => {
    const settings = {
      defaultAgent: 'night shift',
      profiles: [{ id: 'p', name: 'Night shift', command: node("console.log('on duty'); stay()") }],
      keys: { 'new-shell': 'f7', 'new:claude': 'F6', 'font-normal': null, narrower: null, zoom: usual('split-right') },
      colors: { light: { background: '#fdf6e3', red: '#a00' }, dark: { background: '#002b36' } },
    }
    writeFileSync(file, JSON.stringify(settings))
    await expect(starts).toHaveText([
      `Start Night shift${shown('new-default-agent')}`,
      /Claude Code.*F6/,
      /Codex$/,
      /Gemini/,
      /opencode/,
    ])
    await expect(page.locator('.message')).toContainText(
      `${usual('split-right')}, for Zoom Pane, is taken by Split Right`,
    )
    await expect(page.locator('.welcome')).toContainText('Open a shellF7')
    await expect(page.getByTestId('new-shell-pane')).toHaveAttribute('title', 'New Shell (F7)')
    expect(await Promise.all(['new-shell', 'narrower', 'new:claude', 'new:p'].map(menuItem))).toEqual([
      'New Shell F7',
      'Make Pane Narrower none',
      'New Claude Code F6',
      'New Night shift none',
    ])
    await checkBothSizes(app, 'welcome')
    await app.press('palette')
    await expect(page.getByRole('option', { name: 'New Shell' })).toContainText('F7')
    await page.keyboard.press('Escape')
    await app.command('Manual')
    await expect(dialog.getByRole('row', { name: `New Shell F7 ${shown('new-shell')}` })).toBeInViewport()
    await checkScreen(app, 'manual')
    await page.keyboard.press('Escape')
  })

  await (await app.newPane(() => app.press('new-default-agent'))).shows('on duty')
  const pane = await app.newPane(() => page.keyboard.press('F7'))
  await pane.shows(PROMPT)
  const echoes =
    "process.stdin.setRawMode(true).on('data', (data) => data.includes('?') ? print('\\x1b]11;?\\x07\\x1b]4;1;?\\x07') : console.log(JSON.stringify(String(data)))); console.log('up', 1 + 1)"
  await pane.run(typed(echoes))
  await pane.shows('up 2')
  await test.step('a key that no command has reaches the program, and so do the colours', async () => {
    await app.press('narrower')
    await pane.shows('[1;4D')
    await expect(pane.element.locator('.terminal-view')).toHaveCSS('background-color', 'rgb(253, 246, 227)')
    await page.keyboard.type('?')
    await pane.shows(/11;rgb:fdfd\/f6f6\/e3e3[^]*4;1;rgb:aaaa\/0000\/0000/)
    await checkScreen(app, 'colours')
  })

  await test.step('the screen', async () => {
    await app.command('Keyboard Shortcuts')
    await dialog.getByLabel('Key for New Shell').press(keysOf('close-pane'))
    await button('Save').click()
    await expect(dialog.getByRole('alert')).toContainText('+W, for New Shell, is taken by Close Pane')
    await dialog.getByLabel('Key for Close Pane').fill('')
    await dialog.getByLabel('Find a command or a key').fill('pane')
    await expect(dialog.getByLabel('Key for Zoom Pane')).toHaveAccessibleDescription(/taken by Split Right/)
    await checkBothSizes(app, 'keys')
    await button('Reset Zoom Pane').click()
    await button('Colours').click()
    await dialog.getByRole('group', { name: 'Dark theme' }).getByLabel('Background').fill('#101010')
    await checkBothSizes(app, 'colour-fields')
    await button('General').click()
    await dialog.getByLabel('Default agent').selectOption('Codex')
    await dialog.getByLabel('Theme').selectOption('Dark')
    await checkScreen(app, 'general', { anyImpact: true })
    await button('Save').click()
    await expect(dialog).toBeHidden()
  })
  await expect(page.locator('.message')).toHaveCount(0)
  await expect(pane.element.locator('.terminal-view')).toHaveCSS('background-color', 'rgb(16, 16, 16)')
  await page.keyboard.type('?')
  await pane.shows('11;rgb:1010/1010/1010')
  await (await app.newPane(() => page.keyboard.press(keysOf('close-pane')))).shows(PROMPT)
  await (await app.newPane(() => app.press('new-default-agent'))).shows(/OpenAI Codex|Welcome to Codex|stub default/)
  expect(JSON.parse(readFileSync(file, 'utf8'))).toMatchObject({ defaultAgent: 'codex', keys: { 'close-pane': null } })
})

test('saving keeps the line breaks of a value that was not edited', SLOW, async () => {
  const home = codexHome()
  const env = tenderEnv(home)
  const file = join(env.TENDER_DATA_DIR, 'settings.json')
  const profiles = [{ id: 'p', name: 'P', command: ['sh', '-c', 'cd api\nexec x'], variables: { A: 'one\r\ntwo' } }]
  writeFileSync(file, JSON.stringify({ version: 1, profiles }))
  const app = await launchApp(env, home.project)
  await app.command('Settings')
  await app.page.getByLabel('Font', { exact: true }).fill('Menlo')
  await app.page.getByRole('button', { name: 'Save' }).click()
  await expect.poll(() => readFileSync(file, 'utf8')).toContain('Menlo')
  expect(JSON.parse(readFileSync(file, 'utf8')).profiles).toEqual(profiles)
})
