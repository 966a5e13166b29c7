import { basename } from 'node:path'
import { IDLE, node, typed } from '../test/support/programs.ts'
import { stubModel } from '../test/support/stub-model.ts'
import { isLinux } from '../test/support/systems.ts'
import { tempFolder } from '../test/support/temp-folder.ts'
import { tender } from '../test/support/tender.ts'
import { launchApp, thenPrompt } from './support/app.ts'
import { appOnNewHome } from './support/new-home.ts'
import { recordNotifications } from './support/notifications.ts'
import { checkScreen } from './support/screens.ts'
import { expect, SLOW, test } from './support/test.ts'

const MARKUP = '<img src=x onerror=alert(1)> & <b>bold</b>'

const resize = (app, width, height) =>
  app.electron.evaluate(({ BrowserWindow }, size) => BrowserWindow.getAllWindows()[0].setSize(...size), [width, height])
const openPane = async (app, ...args) =>
  (await tender(['pane', 'open', ...args], app.env, app.home.project)).stdout.trim()
const dialogButton = (app, name) => app.page.getByRole('dialog').getByRole('button', { name, exact: true })

test(
  'among 13 panes at 640 × 420, an agent that waits out of sight is seen and reached, and its words stay text',
  SLOW,
  async () => {
    const app = await appOnNewHome()
    const notifications = await recordNotifications(app)
    await resize(app, 640, 420)
    for (let at = 0; at < 12; at++) await app.newPane(() => app.page.getByTestId('new-shell-pane').click())
    await test.step('the current tab and row stay in view as their room shrinks', async () => {
      const tab = app.page.locator('.tab[data-current=true]')
      await app.press('fold-sidebar')
      await expect(app.page.locator('.sidebar')).toHaveAttribute('data-folded', 'true')
      await app.press('fold-sidebar')
      await expect(app.page.locator('.sidebar')).toHaveAttribute('data-folded', 'false')
      await expect(tab).toBeInViewport({ ratio: 0.9 })
      await resize(app, 640, 800)
      await expect.poll(() => app.page.evaluate('innerHeight')).toBeGreaterThan(420)
      await resize(app, 640, 420)
      await expect.poll(() => app.page.evaluate('innerHeight')).toBeLessThanOrEqual(420)
      await expect(app.page.locator('.sidebar-pane[aria-current=true]')).toBeInViewport({ ratio: 0.9 })
    })
    await app.command('Next Tab')
    const source = String.raw`print('\x1b]0;✳ ' + args[0] + '\x07'); tender('notify', args[0]); stay()`
    const id = await openPane(app, '--', ...node(source, `${MARKUP}\u202e`))
    const reach = async (control) => {
      await expect(control).toBeInViewport({ ratio: 1 })
      await control.click()
      await expect(app.pane(id).element.locator('textarea')).toBeFocused()
      await app.command('Next Tab')
    }

    await expect(app.page.getByTestId('needs-you')).toHaveText('1 needs you')
    const marks = app.page.getByRole('button', { name: 'Needs you: 1 out of sight' })
    await expect(marks).toHaveCount(2)
    // Only Linux reads markup in a notification.
    const body = isLinux ? '&lt;img src=x onerror=alert(1)> &amp; &lt;b>bold&lt;/b>' : MARKUP
    await expect.poll(async () => (await notifications()).map((shown) => shown.body.split('\n')[0])).toEqual([body])
    await checkScreen(app, 'thirteen-panes')
    for (const control of [app.page.getByTestId('needs-you'), marks.first(), marks.last()]) await reach(control)
    await expect(app.page.locator('.sidebar-detail')).toHaveText(MARKUP)
    await expect(app.page.locator('img, b')).toHaveCount(0)

    const other = tempFolder()
    await openPane(app, '--workspace', other)
    await app.command(`workspace ${basename(other)}`)
    await expect(app.page.getByTitle(app.home.project, { exact: true })).toContainText('Needs you')
    await app.command('go to onerror')
    await expect(app.pane(id).element).toBeVisible()
  },
)

test('the key, the button, the tab and Restart each ask before they end a job, and a closed pane can be reopened', async () => {
  const app = await appOnNewHome()
  const idle = await app.newShell()
  const busy = await app.newPane(() => app.command('Split Right'))
  await busy.run(typed("console.log('kept1'); stay()"))
  await busy.shows('kept1')
  const ways = [
    () => app.press('close-pane'),
    () => busy.element.getByRole('button', { name: 'Close pane' }).click(),
    () => app.command('Restart Pane'),
    () => app.page.getByRole('button', { name: 'Close tab' }).click(),
  ]
  for (const way of ways) {
    await way()
    await expect(app.page.getByRole('dialog')).toContainText('Its shell is running')
    if (way === ways[3]) break
    await app.page.keyboard.press('Enter')
    await expect(app.page.getByRole('dialog')).toHaveCount(0)
  }
  await checkScreen(app, 'close-question')
  expect(await app.paneIds()).toEqual([idle.id, busy.id])
  await dialogButton(app, 'Close anyway').click()
  await expect(app.page.getByTestId('pane')).toHaveCount(0)

  await app.press('reopen-pane')
  await busy.shows(thenPrompt(/kept1[^]*Nothing above is still running[^]*/))
  await checkScreen(app, 'reopened')
  await app.press('close-pane')
  await expect(app.page.getByTestId('pane')).toHaveCount(0)
})

test('a quit raises the window and names a task, and the next run offers to start it again', async () => {
  const app = await appOnNewHome()
  await tender(['task', 'start', '--name', 'web', '--', ...IDLE], app.env, app.home.project)
  await app.electron.evaluate(
    ({ BrowserWindow }) => void (BrowserWindow.getAllWindows()[0].focus = () => (globalThis.raised = true)),
  )
  await app.closeWindow()
  await expect(app.page.getByRole('dialog')).toContainText(/web.*This task is running/)
  expect(await app.electron.evaluate(() => globalThis.raised)).toBe(true)
  await dialogButton(app, 'Quit now').click({ noWaitAfter: true })
  await app.exited

  const again = await launchApp(app.env)
  await expect(again.page.getByTestId('interrupted')).toContainText('Stopped: web')
  await checkScreen(again, 'interrupted')
  await again.page.getByRole('button', { name: 'Start the task again' }).click()
  await expect(again.page.getByTestId('interrupted')).toHaveCount(0)
  await expect.poll(async () => (await tender(['task', 'status', 'web'], app.env, app.home.project)).code).toBe(0)
})

test(
  'a first prompt that meets a usage limit is explained in the pane and the status bar, and another home takes over',
  SLOW,
  async () => {
    const model = await stubModel()
    const app = await appOnNewHome({ model })
    model.script({ limitedUntil: Math.floor(Date.now() / 1000) + 7200 })
    const pane = await app.newPane(async () => {
      await app.page.getByRole('button', { name: 'Start an agent with a prompt' }).click()
      await app.page.getByLabel('First prompt').fill('- one\n- two')
      await checkScreen(app, 'first-prompt')
      await app.page.keyboard.press('ControlOrMeta+Enter')
    })
    await expect(pane.notice).toContainText(/reached its usage limit\. It resets at .*\d:\d\d/)
    await expect(app.page.getByTestId('home-status')).toContainText(/usage limit until .*\d:\d\d/)
    await checkScreen(app, 'usage-limit')

    await pane.notice.getByRole('button', { name: 'Codex homes…' }).click()
    await app.page.getByLabel('Create a home for another account').fill('Work')
    await app.page.getByLabel('Copy my config.toml').check()
    await dialogButton(app, 'Create').click()
    await expect(app.page.getByRole('dialog')).toContainText('Work has a copy of your config.toml')
    await dialogButton(app, 'Use for new panes').click()
    await expect(app.page.getByRole('region', { name: 'Work' })).toContainText('default')
    await checkScreen(app, 'default-home')
    await app.page.keyboard.press('Escape')
    const next = await app.newCodex()
    await expect(next.element).toHaveAttribute('aria-label', 'Codex on Work')
    await next.shows('stub default')
  },
)
