import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { codexHome } from '../test/support/codex-home.ts'
import { typed } from '../test/support/programs.ts'
import { isPosix } from '../test/support/systems.ts'
import { tempFolder } from '../test/support/temp-folder.ts'
import { tender, tenderEnv } from '../test/support/tender.ts'
import { launchApp, PROMPT, thenPrompt } from './support/app.ts'
import { appOnNewHome } from './support/new-home.ts'
import { expect, test } from './support/test.ts'

/** The prompt on macOS names the user after the folder. Windows does not tell which folder a shell is in. */
const IN_SUB_FOLDER = isPosix ? thenPrompt(/sub folder(?: \S+)?/) : PROMPT

const active = (pane) => expect(pane.element.locator('textarea')).toBeFocused()
const width = async (pane) => (await pane.element.boundingBox()).width

test('panes split, resize, zoom, rename and close by keyboard, and come back as they were', async () => {
  const app = await appOnNewHome()
  const { keyboard } = app.page
  mkdirSync(join(app.home.project, 'sub folder'))
  const left = await app.newPane(() => app.press('new-shell'))
  await left.run(`cd 'sub folder'; echo remember-$((6 * 7))`)
  await left.shows('remember-42')
  const top = await app.newPane(() => app.press('split-right'))
  await top.shows(IN_SUB_FOLDER)
  const bottom = await app.newPane(() => app.press('split-down'))
  await active(bottom)
  await app.press('focus-up')
  await active(top)
  await app.press('focus-left')
  await active(left)

  const half = await width(left)
  await app.press('zoom')
  await expect.poll(() => width(left)).toBeGreaterThan(half * 1.9)
  await app.press('zoom')
  await expect(app.page.getByTestId('pane')).toHaveCount(3)
  await app.press('rename')
  await app.page.getByLabel('Name', { exact: true }).fill('<i>build</i>')
  // On macOS, the menu takes a key that a dialog leaves alone.
  await app.electron.evaluate(({ Menu }) => Menu.getApplicationMenu().getMenuItemById('close-pane').click())
  await keyboard.press('Enter')
  await expect(left.element).toHaveAccessibleName('<i>build</i>')
  await active(left)
  await app.page.getByRole('navigation', { name: 'Tabs' }).getByText('<i>build</i>').click()
  await active(left)

  const columns = async (mark) => {
    await left.run(typed(`console.log('${mark}=' + process.stdout.columns)`))
    await left.shows(new RegExp(`${mark}=\\d+`))
    return Number(new RegExp(`${mark}=(\\d+)`).exec(await left.text())[1])
  }
  const before = await columns('before')
  await app.page.getByRole('separator', { name: 'Resize the panes' }).first().press('ArrowRight')
  await expect.poll(() => width(left)).toBeGreaterThan(half + 20)
  expect(await columns('after')).toBeGreaterThan(before)
  const resized = await width(left)
  expect(await app.quit()).toEqual({ code: 0, signal: null })

  const again = await launchApp(app.env)
  const restored = again.pane(left.id)
  expect(await again.paneIds()).toEqual([left.id, top.id, bottom.id])
  await expect(restored.element).toHaveAccessibleName('<i>build</i>')
  expect(await width(restored)).toBeCloseTo(resized, -1)
  await restored.shows(new RegExp(/remember-42[^]*after=\d+\n.*\n── Restored.*\n.*/.source + IN_SUB_FOLDER.source))
  await active(restored)
  await again.press('close-pane')
  await expect(again.page.getByTestId('pane')).toHaveCount(2)
  await expect.poll(() => readdirSync(join(app.env.TENDER_DATA_DIR, 'scrollback'))).not.toContain(`${left.id}.json.gz`)
})

test('a pane shows how its program ended and restarts, and a command is not run again unasked', async () => {
  const app = await appOnNewHome()
  const shell = await app.newShell()
  await shell.run('exit 3')
  await expect(shell.notice).toContainText('Exited with status 3.')
  await shell.notice.getByRole('button', { name: 'Restart' }).click()
  await shell.shows(thenPrompt(/exit 3\n(?:exit|logout)?\n*.*/))
  await active(shell)

  const runCommand = async (line, limit = '') => {
    await app.command('Run Command')
    await app.page.getByLabel('Command', { exact: true }).fill(line)
    await app.page.getByLabel('Time limit').fill(limit)
    return app.newPane(() => app.page.keyboard.press('Enter'))
  }
  await expect((await runCommand('no-such-program')).notice).toContainText('no-such-program was not found')
  await expect((await runCommand(typed('stay()'), '1')).notice).toContainText('Stopped at its time limit.')
  const literal = await runCommand(`${typed("for (const arg of args) print(arg + '|')")} "two words" $HOME ';'`)
  await literal.shows('two words|$HOME|;|')
  await app.quit()

  const restored = (await launchApp(app.env)).pane(literal.id)
  await expect(restored.notice).toHaveAttribute('data-kind', 'dormant')
  await restored.shows('two words|$HOME|;|')
})

test('a first run needs no folder, and a second launch hands its folder to the first', async () => {
  const home = codexHome()
  const env = tenderEnv(home)
  const app = await launchApp(env)
  await expect(app.page.getByRole('heading', { name: 'Welcome to Tender' })).toBeVisible()
  const pane = await app.newShell()
  await pane.run('pwd')
  await pane.shows(`\n${env.HOME}\n`)

  const folder = join(tempFolder(), 'проект one')
  mkdirSync(folder)
  expect((await tender(['open', folder], env)).code).toBe(0)
  await expect(app.page.getByRole('heading', { name: 'проект one' })).toBeVisible()
})

test("a damaged state file is set aside with a notice, and a newer Tender's is never overwritten", async () => {
  const home = codexHome()
  const env = tenderEnv(home)
  const data = (name) => join(env.TENDER_DATA_DIR, name)
  const newer = '{ "version": 99, "theme": "sepia" }'
  writeFileSync(data('workbench.json'), '{ "version": 1, "workspaces": [')
  writeFileSync(data('settings.json'), newer)
  const app = await launchApp(env, home.project)
  await expect(app.page.getByText(/workbench\.json is damaged/)).toBeVisible()
  await expect(app.page.getByText(/settings\.json was written by a newer Tender/)).toBeVisible()
  await (await app.newShell()).shows(PROMPT)
  await app.press('font-larger')
  await app.quit()

  expect(readFileSync(data('settings.json'), 'utf8')).toBe(newer)
  const aside = readdirSync(env.TENDER_DATA_DIR).find((name) => name.startsWith('workbench.json.damaged'))
  expect(readFileSync(data(aside), 'utf8')).toBe('{ "version": 1, "workspaces": [')
  expect(JSON.parse(readFileSync(data('workbench.json'), 'utf8')).panes).toHaveLength(1)
})
