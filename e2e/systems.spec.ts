// What other systems and shells ask of the window, as far as Linux can show it.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import which from 'which'
import { COMMAND_IDS, COMMANDS } from '../src/shared/commands.ts'
import { codexHome } from '../test/support/codex-home.ts'
import { currentCodex } from '../test/support/codex-versions.ts'
import { STUB_ANSWER, stubModel } from '../test/support/stub-model.ts'
import { isLinux } from '../test/support/systems.ts'
import { tenderEnv } from '../test/support/tender.ts'
import { wedge } from '../test/support/wedge.ts'
import { drive, launchApp } from './support/app.ts'
import { moveToChromium } from './support/in-chromium.ts'
import { keysOf } from './support/keys.ts'
import { appOnNewHome } from './support/new-home.ts'
import { checkScreen } from './support/screens.ts'
import { expect, SLOW, test } from './support/test.ts'

test("a pane has the user's variables, and none of Electron's variables or priority", SLOW, async () => {
  test.skip(!isLinux, 'Only Linux keeps the variables that a process was started with.')
  const app = await appOnNewHome({}, { NODE_EXTRA_CA_CERTS: '/dev/null', GDK_BACKEND: 'x11,wayland' })
  const pane = await app.newShell()
  await pane.run('cp /proc/$$/environ environ; nice >niceness; echo copied$((1))')
  await pane.shows('copied1')
  // Chromium raises its own only where the user may, as root can.
  expect(readFileSync(join(app.home.project, 'niceness'), 'utf8')).toMatch(/^\d+\n$/)
  const entries = readFileSync(join(app.home.project, 'environ'), 'utf8').matchAll(/([^=\0]+)=([^\0]*)\0/g)
  const env = Object.fromEntries([...entries].map(([, name, value]) => [name, value]))
  const { PATH, ...given } = app.env
  expect(env).toMatchObject({ ...given, PATH: expect.stringContaining(PATH) })
  const added = Object.keys(env).filter((name) => !(name in app.env) && !name.startsWith('TENDER_'))
  expect(added.sort()).toEqual(['COLORTERM', 'OPENCODE_TUI_CONFIG', 'PWD', 'SHLVL', 'TERM_PROGRAM'])
})

test(
  'a refused notification is reported, pickers begin where they help, and a log-out waits for the clean-up',
  SLOW,
  async () => {
    const app = await appOnNewHome()
    const { electron, page, home } = app
    await electron.evaluate(({ BrowserWindow, Notification, dialog }) => {
      // As macOS does for an app that is not signed.
      Notification.prototype.show = function () {
        this.emit('failed', {}, 'Notifications are not allowed.')
      }
      BrowserWindow.getAllWindows()[0].emit('blur')
      dialog.showOpenDialog = async (_window, { defaultPath }) => ({ filePaths: [defaultPath] })
    })
    await (await app.newShell()).run('tender notify Look')
    await expect(page.getByText('would not show a notification: Notifications are not allowed.')).toBeVisible()
    await checkScreen(app, 'notification-refused')

    await page.locator('[data-testid=home-status][data-state=ready]').waitFor()
    await app.press('homes')
    await page.getByRole('button', { name: 'Choose a folder' }).click()
    await expect(page.getByLabel('Add an existing home')).toHaveValue(home.path)

    // Windows ends an app that lets the question pass, as soon as its handler for `session-end` has returned.
    await electron.evaluate(
      ({ BrowserWindow }) =>
        void setImmediate(() => {
          const [window] = BrowserWindow.getAllWindows()
          const question = new Event('query-session-end', { cancelable: true })
          window.emit(question.type, question)
          if (question.defaultPrevented) return
          window.emit('session-end')
          process.kill(process.pid, 'SIGKILL')
        }),
    )
    expect(await app.exited).toEqual({ code: 0, signal: null })
    expect(readdirSync(join(app.env.TENDER_DATA_DIR, 'children'))).toEqual([])
  },
)

test('on a Mac the page takes its shortcuts with Cmd, and leaves Ctrl to the shell', SLOW, async () => {
  const app = await appOnNewHome()
  const page = await moveToChromium(app.page, { asMac: true })
  test.skip(!page, 'There is no chromium on PATH.')
  const mac = drive(page, 'darwin')
  await page.getByTestId('new-shell-pane').waitFor()
  await mac.newPane(() => mac.press('new-shell'))
  const pane = await mac.newPane(() => mac.press('split-right'))
  await pane.run('echo ready$((1)); cat -v')
  await pane.shows('ready1')
  await page.keyboard.press(keysOf('split-down', 'linux'))
  await page.keyboard.press('Control+T')
  await pane.shows('^T')
  await expect(page.getByTestId('pane')).toHaveCount(2)

  await mac.press('palette')
  await expect(page.getByRole('option', { name: 'New Shell' })).toContainText('⌘T')
  await expect(page.getByRole('listbox')).not.toContainText(/Ctrl|Cmd|Alt/)
  await page.keyboard.press('Escape')
  await mac.press('close-pane')
  await expect(page.getByRole('dialog')).toContainText('cat')
  await page.keyboard.press('Escape')

  // A dialog is open for none of these, so each is taken before the terminal can have it.
  await page.evaluate(() => {
    window.untaken = []
    // No call is answered, so that no command has an effect.
    window.tender.call = () => new Promise(() => {})
    addEventListener(
      'keydown',
      (event) => /^(Meta|Control|Alt|Shift)$/.test(event.key) || event.defaultPrevented || untaken.push(event.key),
      true,
    )
  })
  for (const id of COMMAND_IDS.filter((each) => COMMANDS[each].keys)) {
    await mac.press(id)
    if (await page.getByRole('dialog').isVisible()) await page.getByRole('dialog').dispatchEvent('cancel')
    await expect(page.getByRole('dialog')).toBeHidden()
  }
  expect(await page.evaluate('untaken')).toEqual([])
})

test('with zsh as the login shell and no locale, Codex is found through its profile and recovered', SLOW, async () => {
  const SHELL = which.sync('zsh', { nothrow: true })
  test.skip(!SHELL, 'There is no zsh on PATH.')
  const home = codexHome({ conversations: 20, model: await stubModel() })
  await wedge(home, { leaseSecondsLeft: 0 })
  writeFileSync(
    join(home.env.HOME, '.zprofile'),
    `echo Welcome; export TENDER_CODEX='${currentCodex.binary}'; export FROM=zprofile\n`,
  )
  writeFileSync(join(home.env.HOME, '.zshrc'), "PS1='zsh$ '\n")
  const { TENDER_CODEX: _codex, LANG: _locale, ...env } = tenderEnv(home, { SHELL })
  const app = await launchApp(env, home.project)

  const codex = await app.newCodex()
  await codex.prompt('Are you there?')
  await codex.shows(STUB_ANSWER)
  const shell = await app.newShell()
  await shell.run(`word=日本é; tender task start --name t -- node -p 'process.env.FROM'; echo "$SHELL has $#word"`)
  await shell.shows(`${SHELL} has 3`)
  await shell.run('tender task logs t')
  await shell.shows(/^zprofile$/m)
})
